#include "compiler/sema/declarations/redeclarations.hpp"

#include <utility>

#include "compiler/sema/core/arrayed_interfaces.hpp"
#include "compiler/sema/core/builtin_variables.hpp"
#include "compiler/sema/core/indexing.hpp"
#include "compiler/sema/declarations/symbols.hpp"
#include "compiler/sema/qualifiers/defaults.hpp"
#include "compiler/sema/qualifiers/feedback.hpp"
#include "compiler/sema/qualifiers/layout_rules.hpp"
#include "compiler/sema/qualifiers/placement.hpp"
#include "compiler/sema/qualifiers/storage_rules.hpp"

namespace shaderkiln {
namespace {

/// A variable, or a member of a block without an instance name.
struct Subject {
    Variable* variable = nullptr;
    const Type* type = nullptr;
    Qualifiers* qualifiers = nullptr;
    const lang::VariableInfo* builtin = nullptr;
    bool used = false;
};

Subject subjectOf(const Symbol& symbol) {
    Variable* variable = symbol.variable;
    if (symbol.kind == Symbol::Kind::Variable) {
        return {variable, variable->type, &variable->qualifiers, variable->builtin, variable->used};
    }
    Member& member = *std::ranges::find(variable->type->members(), symbol.name, &Member::name);
    return {variable, member.type, &member.qualifiers, member.builtin, member.used};
}

void noteRedeclared(Checker& checker, Variable& variable) {
    if (variable.isBuiltin() && !variable.redeclared) checker.shader.globals.push_back(&variable);
    variable.redeclared = true;
}

/// What a redeclaration may add to a built-in here, or null if it cannot be redeclared.
const lang::Redeclaration* findRedeclaration(const Checker& checker, const Subject& subject, Name name) {
    for (const lang::Word& word : wordsOf(name)) {
        if (word.kind == lang::WordKind::Redeclaration && checker.dialect.allows(*word.gate))
            return &word.row<lang::Redeclaration>();
    }
    // GLSL 4.60 §4.1.9: any array can be given its size.
    static constexpr lang::Redeclaration sizeOnly;
    return subject.builtin->array == lang::VariableInfo::Array::Unsized ? &sizeOnly : nullptr;
}

/// By its start, since a variable may have an extension's suffix.
bool carries(Name variable, const lang::ModeInfo& mode) {
    return !mode.variable.empty() && variable.text().starts_with(mode.variable.view());
}

void limitBuiltinArray(Checker& checker, const lang::VariableInfo& builtin, const Type& type, SourceLoc loc) {
    const int64_t most = valueOf(checker, builtin.length);
    if (type.isArray() && most != 0 && type.length() > most) {
        checker.error(loc, Diag::ResourceLimit, "'{}' can have at most {} elements", builtin.name.view(), most);
    }
}

/// All redeclarations of one variable must give the same modes, and the first must precede any use.
void redeclareModes(Checker& checker, const WrittenQualifiers& written, const Variable& variable, SourceLoc loc) {
    const auto countModes = [&] {
        return static_cast<size_t>(std::ranges::count_if(
            checker.shader.modes, [&](const ModeSetting& mode) { return mode && carries(variable.name, *mode.info); }));
    };
    const size_t before = countModes();
    applyModes(checker, written, variable.name);
    if (variable.redeclared && (countModes() != before || written.modes.size() < before)) {
        checker.error(loc, Diag::Redeclaration, "'{}' has been redeclared with another layout", variable.name);
    } else if (variable.used && !variable.redeclared) {
        checker.error(loc, Diag::Redeclaration, "'{}' must be redeclared before it is used", variable.name);
    }
}

bool isSpecializable(const Variable& variable) {
    return variable.scope == VariableScope::Global && variable.type->isScalar() && variable.value != nullptr &&
           variable.value->isConstant();
}

// GL_KHR_vulkan_glsl: `layout(constant_id = 24) gl_MaxImageUnits;` makes a built-in constant specializable.
void specialize(Checker& checker, Variable& constant, uint32_t id, SourceLoc loc) {
    if (!constant.isBuiltin())
        checker.lapse(loc, Diag::Qualifier, "'constant_id' belongs on the declaration of '{}'", constant.name);
    constant.qualifiers.layout.set(LayoutKey::ConstantId, id);
    constant.defaultValue = std::exchange(constant.value, nullptr);
    constant.isSpecialized = true;
    claimConstantId(checker, constant, loc);
    noteRedeclared(checker, constant);
}

/// The built-in block that a declaration stands for, or null.
Variable* findBuiltinBlock(Checker& checker, const Variable& declared) {
    const Name name = declared.interfaceName();
    for (const lang::Word& word : wordsOf(declared.name ? declared.name : declared.type->members()[0].name)) {
        if (word.kind != (declared.name ? lang::WordKind::Variable : lang::WordKind::BlockMember)) continue;
        const auto& info = word.row<lang::VariableInfo>();
        if (info.shape->kind == TypeKind::Block && info.record->name.view() == name.text() &&
            info.storage == declared.qualifiers.storage && checker.dialect.allows(*word.gate)) {
            return builtinBlock(checker, info, declared.name, declared.loc);
        }
    }
    return nullptr;
}

/// The conditions of a member that only lacks its extension, or null. glslang leaves such a member out.
const lang::Gate* withheldMember(const Checker& checker, const Variable& block, Name name) {
    for (const lang::VariableInfo& member : block.builtin->record->members) {
        const bool isWithheld = checker.dialect.availability(*member.gate) == Availability::NeedsExtension;
        if (isWithheld && member.name.view() == name.text()) return &*member.gate;
    }
    return nullptr;
}

void redeclareMember(Checker& checker, Member& member, const Member& declared) {
    const bool isPerView =
        member.qualifiers.has(Flag::PerView) && declared.qualifiers.has(Flag::PerView) && declared.type->isArray();
    const Type& type = isPerView ? *member.type->element : *member.type;
    const Type& declaredType = isPerView ? *declared.type->element : *declared.type;
    if (type.isUnsizedArray() && declaredType.isArray()) {
        resizeArray(checker, type, declaredType, member.name, declared.loc);
        limitBuiltinArray(checker, *member.builtin, type, declared.loc);
    } else if (!sameType(type, declaredType)) {
        checker.error(declared.loc, Diag::Redeclaration, "'{}' must be {}", member.name, *member.type);
    }
    const Qualifiers& written = declared.qualifiers;
    if (written.has(LayoutKey::Location) || written.has(LayoutKey::Component) || written.has(Flag::Patch)) {
        checker.error(declared.loc, Diag::Redeclaration, "a built-in member has no location, and is not 'patch'");
    }
    if (written.has(Flag::Invariant)) checkInvariant(checker, written.storage, declared.loc);
    member.loc = declared.loc;
    member.qualifiers.flags |= written.flags;
    member.qualifiers.layout = written.layout;
}

}  // namespace

bool isBuiltinBlockName(Name name) {
    const auto isNamed = [&](const lang::RecordInfo& record) { return record.name.view() == name.text(); };
    return name.text().starts_with("gl_") && std::ranges::any_of(lang::table<lang::RecordInfo>(), isNamed);
}

void qualifyExisting(Checker& checker, WrittenQualifiers written, Name name, SourceLoc loc) {
    const Symbol* symbol = checker.scopes.find(name);
    if (!symbol) symbol = findBuiltinVariable(checker, name, loc);
    if (!symbol || !symbol->variable) {
        checker.error(loc, Diag::Undeclared, "'{}' is not a declared variable or type", name);
        return;
    }
    if (checker.index) noteSymbol(checker, *symbol, loc, Mention::Use);
    if (written.qualifiers.has(Flag::Precise) && symbol->depth == 0) checker.shader.hasPreciseOutsideBodies = true;
    Qualifiers& added = written.qualifiers;
    const Subject subject = subjectOf(*symbol);
    if (written.isConst || added.storage != Storage::None || added.precision != Precision::None) {
        checker.error(loc, Diag::Qualifier, "only 'invariant' and 'precise' can be added to a declared variable");
        return;
    }
    if (added.has(LayoutKey::ConstantId) && isSpecializable(*subject.variable)) {
        specialize(checker, *subject.variable, added.layout[LayoutKey::ConstantId], loc);
        added.layout.clear(LayoutKey::ConstantId);
    }
    const Placement placement{Site::Existing, loc, "a variable that is declared already"};
    forbidLayout(checker, written, placement);
    allowOnlyFlags(checker, added, {Flag::Invariant, Flag::Precise}, placement);
    if (added.flags.empty()) return;
    if (added.has(Flag::Invariant)) {
        if (!checker.scopes.atGlobalScope()) checker.error(loc, Diag::Qualifier, "'invariant' belongs at global scope");
        // GLSL ES 1.00 names the built-in inputs that may be invariant.
        const bool isExcluded = isBuiltin(subject.builtin, spv::BuiltIn::FrontFacing);
        checkInvariant(checker, isExcluded ? Storage::None : subject.qualifiers->storage, loc);
    }
    if (subject.used && subject.variable->scope == VariableScope::Global) {
        checker.error(loc, Diag::Qualifier, "'{}' must be qualified before it is used", name);
    }
    subject.qualifiers->flags |= added.flags;
    if (!subject.type->innermost().is(TypeKind::Block)) return;
    for (Member& member : subject.type->innermost().members()) member.qualifiers.flags |= added.flags;
}

void resizeArray(Checker& checker, const Type& existing, const Type& declared, Name name, SourceLoc loc) {
    if (!sameType(*existing.element, *declared.element)) {
        checker.error(loc, Diag::Redeclaration, "'{}' is an array of {}", name, *existing.element);
    } else if (declared.isUnsizedArray()) {
        return;
    } else if (!existing.isUnsizedArray() && existing.length() != declared.length()) {
        checker.error(loc, Diag::Redeclaration, "'{}' already has {} elements", name, existing.length());
    } else if (declared.length() < existing.size->impliedLength) {
        checker.error(loc, Diag::ArraySize, "'{}' has already been indexed with {}", name,
                      existing.size->impliedLength - 1);
    } else {
        *existing.size = *declared.size;
    }
}

void redeclareBuiltin(Checker& checker, const WrittenQualifiers& written, const Variable& declared) {
    const Name name = declared.name;
    const SourceLoc loc = declared.loc;
    const Symbol* symbol = findBuiltinVariable(checker, name, loc);
    if (!symbol) {
        if (!explainMissingBuiltin(checker, name, loc)) checkReservedName(checker, name, loc);
        return;
    }
    const Subject subject = subjectOf(*symbol);
    if (symbol->kind == Symbol::Kind::BlockMember && subject.variable->redeclared) {
        checker.error(loc, Diag::Redeclaration, "'{}' has been redeclared with its block", name);
        return;
    }
    const lang::Redeclaration* allowed = findRedeclaration(checker, subject, name);
    if (!allowed) {
        checker.error(loc, Diag::Redeclaration, "'{}' cannot be redeclared", name);
        return;
    }
    Qualifiers qualifiers = declared.qualifiers;
    if (qualifiers.storage != subject.qualifiers->storage) {
        checker.error(loc, Diag::Redeclaration, "'{}' must be '{}'", name,
                      lang::spell(lang::WordKind::Storage, subject.qualifiers->storage));
    }
    const std::string what = formatText("'{}'", name);
    const Placement placement{Site::Builtin, loc, what};
    allowOnlyFlags(checker, qualifiers,
                   allowed->flags | subject.qualifiers->flags | FlagSet{Flag::Invariant, Flag::Precise}, placement);
    allowOnlyKeys(checker, qualifiers, allowed->keys, placement);
    for (const LayoutKey key : allowed->keys) subject.qualifiers->layout.inherit(key, qualifiers.layout);
    if (qualifiers.flags.hasAny(interpolationFlags))
        subject.qualifiers->flags = subject.qualifiers->flags - interpolationFlags;
    subject.qualifiers->flags |= qualifiers.flags;

    if (subject.type->isArray() && declared.type->isArray()) {
        const bool sizedByStage = isArrayedInterface(*subject.qualifiers, checker.stage());
        if (!subject.type->isUnsizedArray() && !sizedByStage)
            checker.error(loc, Diag::Redeclaration, "'{}' already has a size", name);
        resizeArray(checker, *subject.type, *declared.type, name, loc);
        limitBuiltinArray(checker, *subject.builtin, *subject.type, loc);
    } else if (!sameType(*subject.type, *declared.type)) {
        checker.error(loc, Diag::Redeclaration, "'{}' must be {}", name, *subject.type);
    }
    if (std::ranges::any_of(lang::table<lang::ModeInfo>(), [&](const auto& mode) { return carries(name, mode); })) {
        redeclareModes(checker, written, *subject.variable, loc);
    } else {
        forbidModes(checker, written);
    }
    if (symbol->kind == Symbol::Kind::Variable) {
        noteRedeclared(checker, *subject.variable);
    } else if (std::ranges::count(checker.shader.globals, subject.variable) == 0) {
        checker.shader.globals.push_back(subject.variable);
    }
}

void redeclareBuiltinBlock(Checker& checker, Variable declared) {
    const Record& written = *declared.type->innermost().record;
    const SourceLoc loc = written.loc;
    checker.require(Feature::BlockRedeclaration, loc);
    // GL_NV_geometry_shader_passthrough: a block that is only passed on needs neither a name nor a dimension.
    const bool isOnlyPassed = declared.qualifiers.has(Flag::Passthrough) && !declared.name;
    if (isOnlyPassed) declared.name = checker.workspace.names.intern("gl_in");
    Variable* block = findBuiltinBlock(checker, declared);
    if (block && isOnlyPassed && !block->used) {
        block->name = {};
        block->type = &block->type->innermost();
    }
    if (!block) {
        checker.error(loc, Diag::Redeclaration,
                      "this stage has no built-in block '{}' with that storage, instance name and members",
                      written.name);
        return;
    }
    if (block->used || std::ranges::count(checker.shader.globals, block) != 0) {
        checker.error(loc, Diag::Redeclaration, "'{}' can be redeclared only once, and before any of it is used",
                      written.name);
        return;
    }
    if (block->type->isArray() != declared.type->isArray()) {
        checker.error(loc, Diag::Redeclaration, "'{}' must {}be an array", written.name,
                      block->type->isArray() ? "" : "not ");
    } else if (declared.type->isArray() && !declared.type->isUnsizedArray()) {
        *block->type->size = *declared.type->size;
        sizeArrayedInterface(checker, *block, loc);
    }

    allowOnlyKeys(checker, declared.qualifiers, feedbackKeys | EnumSet{LayoutKey::Stream},
                  {Site::Builtin, loc, "a built-in block"});
    // Captures follow the order in which the shader lists the members.
    if (declared.qualifiers.storage == Storage::Out) {
        inheritOutputDefaults(checker, declared.qualifiers);
        claimFeedback(checker, declared);
    }

    Record& record = *block->type->innermost().record;
    std::vector<Member> kept;
    for (Member& member : record.members) {
        const std::optional<uint32_t> index = written.find(member.name);
        if (!index) continue;
        redeclareMember(checker, member, written.members[*index]);
        kept.push_back(member);
    }
    for (const Member& member : written.members) {
        if (record.find(member.name)) continue;
        if (const lang::Gate* gate = withheldMember(checker, *block, member.name)) {
            checker.require(*gate, member.loc, member.name, Breach::Lapse);
        } else if (!explainMissingBuiltin(checker, member.name, member.loc)) {
            checker.error(member.loc, Diag::Redeclaration, "'{}' has no member '{}'", written.name, member.name);
        }
    }
    record.members = checker.arena.copy(kept);
    record.summarize(checker.arena);
    for (const Member& member : declared.name ? std::span<Member>() : record.members) {
        checker.builtins[member.name] =
            checker.arena.make(Symbol{.kind = Symbol::Kind::BlockMember, .name = member.name, .variable = block});
    }

    block->loc = loc;
    block->qualifiers.flags |= declared.qualifiers.flags;
    block->qualifiers.layout = declared.qualifiers.layout;
    noteRedeclared(checker, *block);
}

}  // namespace shaderkiln
