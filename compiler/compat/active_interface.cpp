#include "compiler/compat/active_interface.hpp"

#include "compiler/analysis/block_layout.hpp"
#include "compiler/compat/gl_types.hpp"
#include "compiler/link/liveness.hpp"

namespace shaderkiln {
namespace {

/// What the queries report as one item: no structure, and at most one array dimension.
bool isQueryLeaf(const Type& type) {
    return !type.innermost().isRecord() && !(type.isArray() && type.element->isArray());
}

std::string memberPath(const std::string& path, Name member) {
    return path.empty() ? std::string(member.text()) : formatText("{}.{}", path, member);
}

/// Finds an item by its name, or adds it.
class ActiveList {
public:
    explicit ActiveList(std::vector<ActiveItem>& items) : items_(items) {}

    size_t placeOf(const ActiveItem& item) {
        const auto [entry, isNew] = places_.try_emplace(item.name, items_.size());
        if (isNew) items_.push_back(item);
        items_[entry->second].size = std::max(items_[entry->second].size, item.size);
        items_[entry->second].stages |= item.stages;
        return entry->second;
    }
    size_t size() const { return items_.size(); }

private:
    std::vector<ActiveItem>& items_;
    std::map<std::string, size_t> places_;
};

class InterfaceQuery {
public:
    InterfaceQuery(ActiveInterface& result, const QueryOptions& options)
        : result_(result),
          options_(options),
          uniforms_(result.uniforms),
          uniformBlocks_(result.uniformBlocks),
          bufferVariables_(result.bufferVariables),
          bufferBlocks_(result.bufferBlocks),
          inputs_(result.inputs),
          outputs_(result.outputs) {}

    void addStage(const Shader& shader, bool isFirst, bool isLast);

private:
    /// The selections from a variable, innermost first.
    using Chain = std::span<const Expr* const>;

    /// A part of a resource, on the way down to its leaves.
    struct Part {
        const Variable* root = nullptr;
        const Type* type = nullptr;
        LayoutRules rules;
        ActiveItem item;
        bool isBlockMember = false;
    };

    bool isBuffer(const Variable& variable) const { return variable.qualifiers.storage == Storage::Buffer; }
    bool isApart(const Variable& variable) const { return options_.separateBuffers && isBuffer(variable); }

    int64_t leafCount(const Type& type, bool isTopOfBuffer) const;
    uint64_t strideOf(const Part& array);
    Part blockOf(const Variable& variable, StageSet stages);
    Part memberOf(Part part, uint32_t index);
    Part elementOf(Part part, uint32_t index, bool isNamed);
    void addLeaves(Part part, Chain chain);
    void addResource(const Variable& variable, Chain chain);
    void addVarying(ActiveList& list, const std::string& name, const Type& type);
    void addVarying(const Variable& variable);

    ActiveInterface& result_;
    const QueryOptions& options_;
    ActiveList uniforms_;
    ActiveList uniformBlocks_;
    ActiveList bufferVariables_;
    ActiveList bufferBlocks_;
    ActiveList inputs_;
    ActiveList outputs_;
    BlockLayout layout_;
    Stage stage_ = Stage::Vertex;
    bool listsInputs_ = false;
    bool listsOutputs_ = false;
};

int64_t InterfaceQuery::leafCount(const Type& type, bool isTopOfBuffer) const {
    if (!type.innermost().isRecord()) return 1;
    int64_t count = 0;
    for (const Member& member : type.innermost().members()) count += leafCount(*member.type, false);
    const bool listsFirstOnly = isTopOfBuffer && options_.strictArraySuffix;
    return listsFirstOnly ? count : count * static_cast<int64_t>(elementCount(type));
}

uint64_t InterfaceQuery::strideOf(const Part& array) {
    constexpr uint64_t opaqueStride = 4;
    if (array.type->element->isOpaque()) return opaqueStride;
    return layout_.arrayStride(*array.type, array.rules);
}

InterfaceQuery::Part InterfaceQuery::blockOf(const Variable& variable, StageSet stages) {
    const Type& type = variable.type->innermost();
    LayoutRules rules = LayoutRules::of(*type.record);
    // The driver chooses these layouts, and glslang's guess is the tight one.
    if (rules.packing == Packing::Shared || rules.packing == Packing::Packed) rules.packing = Packing::Std430;
    const std::string name(type.record->name.text());
    ActiveItem block{
        .size = static_cast<int64_t>(layout_.layoutOf(*type.record, rules).end), .stages = stages, .memberCount = 0};
    if (variable.qualifiers.has(LayoutKey::Binding)) block.binding = variable.qualifiers.layout[LayoutKey::Binding];
    for (const Member& member : type.members()) block.memberCount += leafCount(*member.type, isBuffer(variable));

    ActiveList& list = isApart(variable) ? bufferBlocks_ : uniformBlocks_;
    Part part{&variable, &type, rules, {.name = variable.name ? name : "", .offset = 0}};
    for (uint64_t element = 0; element < elementCount(*variable.type); ++element) {
        block.name = variable.type->isArray() ? formatText("{}[{}]", name, element) : name;
        block.index = static_cast<int64_t>(list.size());
        const size_t place = list.placeOf(block);
        if (element == 0) part.item.index = static_cast<int64_t>(place);
    }
    return part;
}

InterfaceQuery::Part InterfaceQuery::memberOf(Part part, uint32_t index) {
    const Member& member = part.type->members()[index];
    if (part.item.offset >= 0) {
        part.item.offset += static_cast<int64_t>(layout_.layoutOf(*part.type->record, part.rules).offsets[index]);
    }
    part.item.name = memberPath(part.item.name, member.name);
    part.isBlockMember = part.type->is(TypeKind::Block);
    part.rules = part.rules.within(member);
    part.type = member.type;
    return part;
}

InterfaceQuery::Part InterfaceQuery::elementOf(Part part, uint32_t index, bool isNamed) {
    if (part.item.topLevelArrayStride == 0) part.item.topLevelArrayStride = strideOf(part);
    if (isNamed) part.item.name += formatText("[{}]", index);
    if (isNamed && part.item.offset >= 0) part.item.offset += static_cast<int64_t>(index * strideOf(part));
    part.isBlockMember = false;
    part.type = part.type->element;
    return part;
}

void InterfaceQuery::addLeaves(Part part, Chain chain) {
    const Type& type = *part.type;
    const Expr* selection = chain.empty() ? nullptr : chain.front();
    const Chain rest = chain.subspan(selection ? 1 : 0);
    std::optional<uint32_t> index;
    if (selection && selection->is(ExprKind::Member)) index = selection->memberIndex();
    if (selection && selection->is(ExprKind::Index) && selection->operand(1).isConstant()) {
        index = static_cast<uint32_t>(selection->operand(1).values()[0].bits());
    }

    if (isQueryLeaf(type)) {
        ActiveItem& item = part.item;
        item.glType = glTypeOf(type);
        if (type.isArray()) {
            item.size = index ? *index + 1 : type.length();
            item.arrayStride = strideOf(part);
            if (item.topLevelArrayStride == 0) item.topLevelArrayStride = item.arrayStride;
            if (options_.basicArraySuffix) item.name += "[0]";
        }
        (isApart(*part.root) ? bufferVariables_ : uniforms_).placeOf(item);
    } else if (type.isRecord()) {
        for (uint32_t each = index.value_or(0); each < (index ? *index + 1 : type.members().size()); ++each) {
            addLeaves(memberOf(part, each), rest);
        }
    } else {
        const bool isNamed = !selection || options_.strictArraySuffix || !part.root->isBlock();
        // Of a buffer's own arrays, the specification lists only the first element.
        const bool isTopOfBuffer = isBuffer(*part.root) && part.isBlockMember;
        const bool listsOne = index || !isNamed || (!selection && isTopOfBuffer && options_.strictArraySuffix);
        const uint32_t first = index.value_or(0);
        for (uint32_t each = first; each < first + (listsOne ? 1 : std::max(type.length(), 1U)); ++each) {
            addLeaves(elementOf(part, each, isNamed), rest);
        }
    }
}

void InterfaceQuery::addResource(const Variable& variable, Chain chain) {
    Part part{&variable, variable.type, {Packing::Std430}, {.name = std::string(variable.name.text())}};
    if (variable.isBlock()) {
        part = blockOf(variable, {stage_});
        if (options_.allBlockVariables) addLeaves(part, {});
        while (!chain.empty() && !chain.front()->is(ExprKind::Member)) chain = chain.subspan(1);
    } else if (variable.qualifiers.has(LayoutKey::Binding)) {
        part.item.binding = variable.qualifiers.layout[LayoutKey::Binding];
    }
    part.item.stages = {stage_};
    addLeaves(part, chain);
}

void InterfaceQuery::addVarying(ActiveList& list, const std::string& name, const Type& type) {
    if (!options_.unwrapIoBlocks || isQueryLeaf(type)) {
        const bool hasSuffix = options_.unwrapIoBlocks && options_.basicArraySuffix && type.isArray();
        list.placeOf(
            {hasSuffix ? name + "[0]" : name, 0, glTypeOf(type), type.isArray() ? type.length() : 1, 0, -1, {stage_}});
    } else if (type.isRecord()) {
        for (const Member& member : type.members()) addVarying(list, memberPath(name, member.name), *member.type);
    } else {
        for (uint32_t index = 0; index < std::max(type.length(), 1U); ++index) {
            addVarying(list, formatText("{}[{}]", name, index), *type.element);
        }
    }
}

void InterfaceQuery::addVarying(const Variable& variable) {
    const Storage storage = variable.qualifiers.storage;
    if (!(storage == Storage::In && listsInputs_) && !(storage == Storage::Out && listsOutputs_)) return;
    ActiveList& list = storage == Storage::In ? inputs_ : outputs_;
    if (options_.unwrapIoBlocks && variable.isBlock()) {
        addVarying(list, variable.name ? std::string(variable.interfaceName().text()) : "", variable.type->innermost());
    } else {
        addVarying(list,
                   variable.name ? std::string(variable.name.text()) : formatText("anon@{}", variable.anonymousIndex),
                   *variable.type);
    }
}

void InterfaceQuery::addStage(const Shader& shader, bool isFirst, bool isLast) {
    stage_ = shader.stage();
    listsInputs_ = options_.intermediateIo ? isFirst : stage_ == Stage::Vertex;
    listsOutputs_ = options_.intermediateIo ? isLast : stage_ == Stage::Fragment;

    // Parents come first, so the selections from a variable are the last ones seen before it.
    std::vector<const Expr*> chain;
    forEachLiveExpr(shader, [&](const Expr& expr) {
        if (!chain.empty() && &chain.front()->operand() != &expr) chain.clear();
        if (expr.isAccess()) chain.insert(chain.begin(), &expr);
        if (!expr.is(ExprKind::Variable)) return;
        const Variable& variable = expr.variable()->canonical();
        if (variable.qualifiers.isResource()) addResource(variable, chain);
        addVarying(variable);
    });

    for (const Variable* variable : shader.globals) {
        if (options_.allIoVariables) addVarying(*variable);
        if (!variable->isBlock() || !variable->qualifiers.isResource()) continue;
        const Packing packing = variable->type->innermost().record->qualifiers.packing;
        const bool isAsked = isBuffer(*variable) ? options_.wholeBufferBlocks : options_.wholeUniformBlocks;
        if (isAsked && (packing == Packing::Shared || packing == Packing::Std140))
            addLeaves(blockOf(*variable, {}), {});
    }
    // As in glslang, a stage counts as using all that is listed by then, unless inactive members are listed too.
    for (std::vector<ActiveItem>* items : {&result_.uniforms, &result_.bufferVariables}) {
        for (ActiveItem& item : *items) {
            if (!options_.allBlockVariables) item.stages.add(stage_);
        }
    }
    if (stage_ == Stage::Compute) result_.localSize = {shader.localSize(0), shader.localSize(1), shader.localSize(2)};
}

}  // namespace

ActiveInterface findActiveInterface(std::span<const Shader* const> stages, const QueryOptions& options) {
    ActiveInterface result;
    InterfaceQuery query(result, options);
    for (const Shader* shader : stages) query.addStage(*shader, shader == stages.front(), shader == stages.back());
    return result;
}

}  // namespace shaderkiln
