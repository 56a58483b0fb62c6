#include "plugin/emit/translate/lower/editor.hpp"

#include <algorithm>
#include <utility>

#include "compiler/lang/spirv_format.hpp"
#include "compiler/opt/ir/reader.hpp"
#include "compiler/opt/ir/writer.hpp"

namespace shaderkiln::lower {
namespace {

Operands withText(Operands operands, std::string_view text) {
    for (size_t start = 0; start <= text.size(); start += sizeof(uint32_t)) {
        uint32_t word = 0;
        text.copy(reinterpret_cast<char*>(&word), sizeof word, start);
        operands.push_back(literal(word));
    }
    return operands;
}

Operands subjectOf(Id subject, std::optional<uint32_t> member) {
    return member ? Operands{subject, literal(*member)} : Operands{subject};
}

}  // namespace

Editor::Editor(std::span<const uint32_t> words) {
    try {
        opt::readModule(words, module);
    } catch (const opt::Malformed&) {
        throw Inexpressible("the shader spells out an instruction that SPIR-V does not have");
    }
}

std::vector<uint32_t> Editor::write() const {
    std::optional<std::vector<uint32_t>> words = opt::writeModule(module, {});
    if (!words) throw Inexpressible("the shader would be too large");
    return std::move(*words);
}

std::vector<Id> Editor::variablesIn(StorageClass storage) const {
    std::vector<Id> variables;
    for (const Id id : module.globals) {
        if (module[id].op == Op::Variable && module[id].as<StorageClass>(0) == storage) variables.push_back(id);
    }
    return variables;
}

Path Editor::pathOf(Id pointer) const {
    const Instruction& chain = module[pointer];
    if (chain.op != Op::AccessChain) return {pointer};
    Path path = pathOf(chain[0]);
    path.indices.append(chain.operands().subspan(1));
    return path;
}

Id Editor::partType(Id composite, Id index) const {
    return module.partType(composite, constantIndex(module, index).value_or(0));
}

bool Editor::isStorageBuffer(Id pointer) const {
    const StorageClass storage = module.typeOf(pointer).storage;
    if (storage != StorageClass::Uniform) return storage == StorageClass::StorageBuffer;
    return module.type(module.innermost(pointeeOf(pathOf(pointer).root))).isBufferBlock;
}

bool Editor::calls(const Instruction& instruction, spv::Std450 function) const {
    return instruction.op == Op::ExtInst && instruction[0] == module.standardSet &&
           instruction.as<spv::Std450>(1) == function;
}

Id Editor::annotationOf(Id subject, Op op, const Operands& start) const {
    for (const auto& [origin, id] : module.annotationsOf(module[subject].origin)) {
        const std::span<const opt::Operand> operands = module[id].operands();
        if (module[id].op == op && std::equal(start.begin() + 1, start.end(), operands.begin() + 1)) return id;
    }
    return none;
}

std::optional<uint32_t> Editor::decoration(Id subject, Decoration kind, std::optional<uint32_t> member) const {
    Operands start = subjectOf(subject, member);
    start.push_back(literal(kind));
    const Id id = annotationOf(subject, member ? Op::MemberDecorate : Op::Decorate, start);
    if (id == none) return std::nullopt;
    return module[id].count > start.size() ? module[id].word(start.size()) : 0;
}

void Editor::decorate(Id subject, Decoration kind, const Operands& values) {
    annotate(Op::Decorate, joined({subject, literal(kind)}, values));
}

std::string Editor::nameOf(Id subject, std::optional<uint32_t> member) const {
    const Operands start = subjectOf(subject, member);
    const Id id = annotationOf(subject, member ? Op::MemberName : Op::Name, start);
    return id == none ? "" : textOf(module[id].operands().subspan(start.size()));
}

void Editor::setName(Id subject, std::string_view name, std::optional<uint32_t> member) {
    const Op op = member ? Op::MemberName : Op::Name;
    const Operands start = subjectOf(subject, member);
    const Id id = annotationOf(subject, op, start);
    if (id == none) return annotate(op, withText(start, name));
    module.define(id, opt::draft(op, none, withText(start, name)));
}

void Editor::annotate(Op op, const Operands& operands) {
    const Id subject = operands[0].id();
    module[subject].origin = subject;
    const std::pair entry(subject, module.add(opt::draft(op, none, operands)));
    module.annotations.insert(std::ranges::upper_bound(module.annotations, entry), entry);
}

void Editor::removeDecorations(Id subject) {
    std::erase_if(module.annotations, [&](const std::pair<Id, Id>& entry) {
        const Op op = module[entry.second].op;
        return entry.first == subject && op != Op::Name && op != Op::MemberName;
    });
}

Id Editor::addType(Op op, const Operands& operands) {
    const Id id = module.addGlobal(opt::draft(op, none, operands, {opt::Flag::Untyped}));
    module.addType(id, {});
    return id;
}

Id Editor::addVariable(StorageClass storage, Id type) {
    const Id pointer = module.pointerType(storage, type);
    const Id id = module.addGlobal(opt::draft(Op::Variable, pointer, Operands{literal(storage)}));
    const bool isVarying = storage == StorageClass::Input || storage == StorageClass::Output;
    if (isVarying) module[id].flags.add(opt::Flag::External);
    // From SPIR-V 1.4 on, an entry point lists every global variable.
    if (isVarying || module.hasSpirv(4)) {
        const Instruction& listing = module[module.entryPointListing];
        module.define(module.entryPointListing,
                      withOperands(listing, joined(copyOf(listing.operands()), Operands{id})));
    }
    return id;
}

Id Editor::integer(Id type, uint32_t value) {
    return uniformConstant(module, type, Value::ofInteger(value, module.type(type).shape.scalar));
}

Id Editor::boolsFor(Id type) {
    const Id one = module.scalarType(Scalar::Bool);
    return module.type(type).is(Kind::Vector) ? module.vectorType(one, module.type(type).parts) : one;
}

void Editor::forEach(BlockId block, const std::function<void(Id)>& visit) const {
    for (const Id id : module.block(block).code) {
        visit(id);
        if (!opt::isConstruct(module[id].op)) continue;
        for (const BlockId arm : module.armsOf(module[id])) forEach(arm, visit);
    }
}

void Editor::forEach(const std::function<void(Id)>& visit) const {
    for (const opt::Function& function : module.functions) forEach(function.body, visit);
}

void Editor::rewrite(BlockId block, const std::function<bool(Id)>& lower) {
    opt::IdList code(module.block(block).code.get_allocator());
    code.reserve(module.block(block).code.size());
    for (const Id id : module.block(block).code) {
        code_ = &code;
        if (!lower(id)) continue;
        code.push_back(id);
        if (!opt::isConstruct(module[id].op)) continue;
        for (const BlockId arm : module.armsOf(module[id])) rewrite(arm, lower);
    }
    code_ = nullptr;
    module.block(block).code = std::move(code);
}

void Editor::rewrite(const std::function<bool(Id)>& lower) {
    for (const opt::Function& function : module.functions) rewrite(function.body, lower);
}

void Editor::prepend(const std::function<void()>& addCode) {
    opt::IdList& code = module.block(module.function(module.entryPoint).body).code;
    opt::IdList start(code.get_allocator());
    code_ = &start;
    addCode();
    code_ = nullptr;
    code.insert(code.begin(), start.begin(), start.end());
}

Id Editor::add(Op op, Id type, const Operands& operands) {
    return code_->emplace_back(module.add(opt::draft(op, type, operands)));
}

Id Editor::call(spv::Std450 function, Id type, const Operands& arguments) {
    if (module.standardSet == none) {
        const Operands name = withText({}, spv::standardSetName);
        module.standardSet = module.add(opt::draft(Op::ExtInstImport, none, name, {opt::Flag::Untyped}));
        const auto opOf = [&](Id id) { return module[id].op; };
        module.preamble.insert(std::ranges::find(module.preamble, Op::MemoryModel, opOf), module.standardSet);
    }
    return add(Op::ExtInst, type, joined({module.standardSet, literal(function)}, arguments));
}

Id Editor::pointerTo(const Path& path) {
    if (path.indices.empty()) return path.root;
    Id type = pointeeOf(path.root);
    for (const opt::Operand index : path.indices) type = partType(type, index.id());
    const Id pointer = module.pointerType(module.typeOf(path.root).storage, type);
    return add(Op::AccessChain, pointer, joined({path.root}, path.indices));
}

Id Editor::extract(Id composite, uint32_t index) {
    return add(Op::CompositeExtract, module.partType(module[composite].type, index), {composite, literal(index)});
}

void Editor::addIf(Id condition, const std::function<void()>& addCode) {
    const BlockId merge = module.addBlocks(2);
    const Operands operands = {condition, literal(spv::SelectionControl::None)};
    const Instruction& construct =
        module[code_->emplace_back(module.addConstruct(opt::draft(opt::ifOp, none, operands), merge))];
    opt::IdList* const outer = std::exchange(code_, &module.block(armFor(construct, true)).code);
    addCode();
    if (!opt::isTerminator(module[code_->back()].op)) code_->push_back(module.addJump(merge, none));
    module.block(armFor(construct, false)).code.push_back(module.addJump(merge, none));
    code_ = outer;
}

void Editor::replace(Id id, Id value) {
    const Operands operands = {value};
    Instruction copy = withOperands(module[id], operands);
    copy.op = Op::CopyObject;
    module.define(id, copy);
}

}  // namespace shaderkiln::lower
