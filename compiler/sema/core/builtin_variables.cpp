#include "compiler/sema/core/builtin_variables.hpp"

#include "compiler/sema/core/arrayed_interfaces.hpp"
#include "compiler/sema/core/precision.hpp"

namespace shaderkiln {
namespace {

using lang::VariableInfo;
using lang::WordKind;

Qualifiers qualifiersOf(Checker& checker, const VariableInfo& info, Storage storage) {
    Qualifiers qualifiers{.storage = storage, .flags = info.flags};
    if (checker.isEs() || (info.precisionOnDesktop && tracksPrecision(checker.dialect))) {
        qualifiers.precision = info.precision;
    }
    if (checker.stage() != Stage::Fragment) qualifiers.flags.remove(Flag::Flat);
    if (storage == Storage::Out && checker.stage() == Stage::Geometry) qualifiers.layout.set(LayoutKey::Stream, 0);
    if (storage == Storage::Out && vertexProcessingStages.has(checker.stage()))
        qualifiers.layout.set(LayoutKey::XfbBuffer, 0);
    return qualifiers;
}

/// gl_PointSize is in the block even where using it takes an extension.
bool isMemberHere(const Checker& checker, const VariableInfo& member, Storage storage) {
    if (member.storage != Storage::None && member.storage != storage) return false;
    // These members make a module need NVIDIA's capabilities, which `#extension all` does not ask for.
    for (const auto& [feature, extension] :
         {std::pair{Feature::NV_viewport_array2, Extension::NV_viewport_array2},
          std::pair{Feature::NV_stereo_view_rendering, Extension::NV_stereo_view_rendering},
          std::pair{Feature::NVX_multiview_per_view_attributes, Extension::NVX_multiview_per_view_attributes}}) {
        if (std::ranges::count(member.gate->features, feature) != 0 && !checker.dialect.wasRequested(extension))
            return false;
    }
    const Availability availability = checker.dialect.availability(*member.gate);
    return availability == Availability::Available ||
           (availability == Availability::NeedsExtension && isBuiltin(&member, spv::BuiltIn::PointSize));
}

const Type* typeOf(Checker& checker, const VariableInfo& info, Storage storage);

const Type* recordTypeOf(Checker& checker, const lang::RecordInfo& info, Storage storage) {
    const bool isBlock = info.isBlock;
    std::vector<Member> members;
    for (const VariableInfo& member : info.members) {
        if (!isMemberHere(checker, member, storage)) continue;
        members.push_back({.name = checker.workspace.names.intern(member.name.view()),
                           .type = typeOf(checker, member, storage),
                           .qualifiers = qualifiersOf(checker, member, isBlock ? storage : Storage::None),
                           .builtin = &member,
                           .builtinIndex = static_cast<uint8_t>(members.size())});
    }
    // Each unit has one type for a structure, however many built-ins share it.
    const Name name = checker.workspace.names.intern(info.name.view());
    if (const Symbol* known = checker.builtins.get(name)) return known->type;
    Record* record =
        checker.arena.make(Record{.name = name, .members = checker.arena.copy(members), .isBuiltin = true});
    if (isBlock) record->qualifiers.storage = storage;
    record->summarize(checker.arena);
    const Type* type =
        checker.arena.make(Type{.shape = {isBlock ? TypeKind::Block : TypeKind::Struct}, .record = record});
    if (!isBlock)
        checker.builtins[name] = checker.arena.make(Symbol{.kind = Symbol::Kind::Type, .name = name, .type = type});
    return type;
}

const Type* typeOf(Checker& checker, const VariableInfo& info, Storage storage) {
    const bool isRecord = info.shape->kind == TypeKind::Block || info.shape->kind == TypeKind::Struct;
    const Type* type =
        isRecord ? recordTypeOf(checker, *info.record, storage) : typeWithShape(checker.arena, *info.shape);
    if (info.array != VariableInfo::Array::No) {
        const int length = info.array == VariableInfo::Array::Sized ? std::max(valueOf(checker, info.length), 1) : 0;
        type = arrayType(checker.arena, type, {.length = static_cast<uint32_t>(length)});
    }
    return info.flags.has(Flag::PerView) ? arrayType(checker.arena, type, {.length = viewCount(checker)}) : type;
}

Variable* instantiate(Checker& checker, const VariableInfo& info, Name name, SourceLoc loc) {
    Variable* variable = checker.arena.make(Variable{.name = name,
                                                     .loc = loc,
                                                     .type = typeOf(checker, info, info.storage),
                                                     .qualifiers = qualifiersOf(checker, info, info.storage),
                                                     .builtin = &info});
    if (info.storage == Storage::Const) {
        const std::span<Value> values = checker.arena.array<Value>(info.values.size());
        std::ranges::transform(info.values, values.begin(), [&](lang::Number number) {
            return Value::ofInteger(static_cast<uint64_t>(valueOf(checker, number)), info.shape->scalar);
        });
        variable->value = checker.constant(loc, variable->type, values);
        if (!info.needs.capabilities.empty()) checker.shader.constantsWithNeeds.push_back(&info);
        return variable;
    }
    if (!name) variable->anonymousIndex = checker.anonymousBlocks++;
    checker.shader.builtins.push_back(variable);
    sizeArrayedInterface(checker, *variable, loc);
    return variable;
}

/// glslang knows the limits and the extensions' constants in nearly every version, whatever has been enabled.
bool isPlainConstant(const VariableInfo& info) {
    return info.storage == Storage::Const && !info.hasBuiltIn;
}

/// The conditions that a word's variable, or the member that it names, is under; the most promising first.
const lang::Gate* bestMemberGate(const Checker& checker, const lang::Word& word) {
    const lang::Gate* best = nullptr;
    for (const VariableInfo& member : word.row<VariableInfo>().record->members) {
        const bool suitsBlock = member.storage == Storage::None || member.storage == word.row<VariableInfo>().storage;
        if (member.name.view() != word.name.view() || !suitsBlock) continue;
        if (!best || checker.dialect.availability(*member.gate) > checker.dialect.availability(*best))
            best = &*member.gate;
    }
    return best;
}

bool isMemberInStage(const Checker& checker, const lang::Word& word) {
    const lang::Gate* gate = bestMemberGate(checker, word);
    return gate != nullptr && gate->stages.has(checker.stage());
}

Symbol* findBlockMember(Checker& checker, const lang::Word& word, Name name, SourceLoc loc) {
    if (checker.dialect.availability(*bestMemberGate(checker, word)) == Availability::Absent) return nullptr;
    Variable* block = builtinBlock(checker, word.row<VariableInfo>(), {}, loc);
    if (!block->type->record->find(name)) return nullptr;
    return checker.arena.make(Symbol{.kind = Symbol::Kind::BlockMember, .name = name, .variable = block});
}

}  // namespace

int valueOf(const Checker& checker, lang::Number number) {
    return number.isLimit ? checker.limit(static_cast<Limit>(number.value)) : number.value;
}

Variable* builtinBlock(Checker& checker, const VariableInfo& info, Name instance, SourceLoc loc) {
    if (instance) return findBuiltinVariable(checker, instance, loc)->variable;
    const std::vector<Variable*>& known = checker.shader.builtins;
    const auto existing = std::ranges::find(known, &info, &Variable::builtin);
    return existing != known.end() ? *existing : instantiate(checker, info, {}, loc);
}

Symbol* findBuiltinVariable(Checker& checker, Name name, SourceLoc loc) {
    if (!name.text().starts_with("gl_")) return nullptr;
    if (Symbol* known = checker.builtins.get(name); known && known->variable) {
        // Redeclaring a block may have dropped the member.
        if (known->kind == Symbol::Kind::BlockMember)
            return known->variable->type->record->find(name) ? known : nullptr;
        checker.require(*known->variable->builtin->gate, loc, name,
                        lapseIf(isPlainConstant(*known->variable->builtin)));
        return known;
    }

    const lang::Word* best = nullptr;
    Availability availability = Availability::Absent;
    for (const lang::Word& word : wordsOf(name)) {
        const bool isVariable =
            word.kind == WordKind::Variable || (word.kind == WordKind::BlockMember && isMemberInStage(checker, word));
        const Availability own = isVariable ? checker.dialect.availability(*word.gate) : Availability::Absent;
        // The compatibility profile keeps the loose outputs of old versions in its blocks.
        const bool isLastResort = !best && word.kind == WordKind::Variable &&
                                  isPlainConstant(word.row<VariableInfo>()) && word.gate->stages.has(checker.stage());
        if (own > availability || isLastResort ||
            (own == Availability::Available && word.kind == WordKind::BlockMember)) {
            best = &word;
            availability = own;
        }
    }
    if (!best) return nullptr;
    checker.require(*best->gate, loc, name, lapseIf(isPlainConstant(best->row<VariableInfo>())));
    Symbol* symbol = best->kind == WordKind::BlockMember
                         ? findBlockMember(checker, *best, name, loc)
                         : checker.arena.make(Symbol{
                               .name = name, .variable = instantiate(checker, best->row<VariableInfo>(), name, loc)});
    checker.builtins[name] = symbol;
    return symbol;
}

const Type* findBuiltinType(Checker& checker, Name name) {
    if (!name.text().starts_with("gl_") || !wordsOf(name).empty()) return nullptr;
    for (const lang::Word& word : lang::table<lang::Word>()) {
        if (word.kind != WordKind::Variable) continue;
        const auto& info = word.row<VariableInfo>();
        if (info.shape->kind == TypeKind::Struct && info.record->name.view() == name.text() &&
            checker.dialect.allows(*word.gate)) {
            return recordTypeOf(checker, *info.record, Storage::None);
        }
    }
    // A structure that no variable has is an extension's, and stands under its conditions.
    for (const lang::RecordInfo& record : lang::table<lang::RecordInfo>()) {
        const bool isOfExtension = !record.isBlock && !record.gate->features.empty();
        if (isOfExtension && record.name.view() == name.text() && checker.dialect.allows(*record.gate))
            return recordTypeOf(checker, record, Storage::None);
    }
    return nullptr;
}

bool explainMissingBuiltin(Checker& checker, Name name, SourceLoc loc) {
    const lang::Gate* closest = nullptr;
    for (const lang::Word& word : wordsOf(name)) {
        if (word.kind != WordKind::Variable && word.kind != WordKind::BlockMember) continue;
        const bool blockExists =
            word.kind == WordKind::BlockMember && checker.dialect.allows(*word.gate) && isMemberInStage(checker, word);
        const lang::Gate& gate = blockExists ? *bestMemberGate(checker, word) : *word.gate;
        if (blockExists && checker.dialect.allows(gate)) {
            checker.error(loc, Diag::Redeclaration, "'{}' is not among the members of the redeclared {}", name,
                          word.row<VariableInfo>().record->name.view());
            return true;
        }
        if (!closest || blockExists || (gate.stages.has(checker.stage()) && !closest->stages.has(checker.stage()))) {
            closest = &gate;
        }
    }
    const size_t errorsBefore = checker.workspace.diagnostics.errorCount();
    if (closest) checker.require(*closest, loc, name);
    return checker.workspace.diagnostics.errorCount() != errorsBefore;
}

Expr* workgroupSize(Checker& checker, Variable& variable, SourceLoc loc) {
    const Shader& shader = checker.shader;
    const std::span<Value> values = checker.arena.array<Value>(3);
    for (size_t axis = 0; axis < 3; ++axis) {
        values[axis] = Value::ofInteger(shader.localSize(axis), Scalar::Uint);
        variable.isSpecialized = variable.isSpecialized || shader.localSizeId(axis);
    }
    const auto declared = std::span(shader.modes).subspan(indexOf(ModeGroup::LocalSizeX), 3);
    if (!variable.isSpecialized && std::ranges::none_of(declared, &ModeSetting::operator bool)) {
        // glslang takes it for 1, which is right only if no other size follows.
        const std::string message = "'gl_WorkGroupSize' is used before 'layout(local_size_x = ...) in;'";
        const auto hasOtherSize = [](const Shader& linked) {
            return linked.hasLocalSizeId() || linked.localSize(0) != 1 || linked.localSize(1) != 1 ||
                   linked.localSize(2) != 1;
        };
        checker.lapse(loc, Diag::Layout, "{}", message);
        checker.deferError(loc, message, hasOtherSize, Diag::Layout);
    }
    Expr* size = checker.constant(loc, variable.type, values);
    size->precision = variable.qualifiers.precision;
    if (!variable.isSpecialized) return size;

    variable.value = nullptr;
    variable.defaultValue = checker.arena.make(*size);
    size->kind = ExprKind::Variable;
    size->payload = &variable;
    size->isSpecialized = true;
    return size;
}

}  // namespace shaderkiln
