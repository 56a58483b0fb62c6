#include "compiler/sema/declarations/subroutines.hpp"

#include <algorithm>

#include "compiler/analysis/interface_layout.hpp"
#include "compiler/sema/declarations/symbols.hpp"
#include "compiler/sema/qualifiers/placement.hpp"

namespace shaderkiln {
namespace {

bool fitsSubroutineType(const Function& function, const Function& signature) {
    return sameType(*function.returnType, *signature.returnType) &&
           sameParameterTypes(function, signature, TypeMatch::WithinUnit) &&
           std::ranges::equal(function.parameters, signature.parameters, {}, &Variable::direction,
                              &Variable::direction);
}

// GLSL 4.60 §4.4.4: each subroutine with an index has one of its own.
void claimSubroutineIndex(Checker& checker, const Function& function, uint32_t index, SourceLoc loc) {
    checker.require(Feature::UniformLocations, loc, "a subroutine's index");
    const auto* other = checker.claims.subroutineIndices.claim(index, 1, function.name, loc);
    if (other && other->owner != function.name)
        checker.error(loc, Diag::Overlap, "'{}' already has index {}", other->owner, index)
            .note(other->loc, "declared here");
}

// GLSL 4.60 §4.4.3: subroutine uniforms have locations of their own, one for each element.
void claimSubroutineLocations(Checker& checker, const Variable& uniform) {
    checker.require(Feature::UniformLocations, uniform.loc);
    const uint32_t first = uniform.qualifiers.layout[LayoutKey::Location];
    if (const auto* other =
            checker.claims.subroutineLocations.claim(first, elementCount(*uniform.type), uniform.name, uniform.loc)) {
        checker.error(uniform.loc, Diag::Overlap, "'{}' overlaps '{}'", uniform.name, other->owner)
            .note(other->loc, "declared here");
    }
}

}  // namespace

void listSubroutineTypes(Checker& checker, WrittenQualifiers& written, std::span<const WrittenName> names) {
    std::vector<const Type*> types;
    for (const WrittenName& name : names) {
        const Symbol* symbol = checker.scopes.find(name.name);
        const bool isSubroutineType =
            symbol != nullptr && symbol->kind == Symbol::Kind::Type && symbol->type->is(TypeKind::Subroutine);
        if (!isSubroutineType) checker.error(name.loc, Diag::Undeclared, "'{}' is not a subroutine type", name.name);
        types.push_back(isSubroutineType ? symbol->type : errorType());
    }
    written.subroutineTypes = checker.arena.copy(types);
}

Function* declareSubroutineType(Checker& checker, const Function& header, bool hasBody) {
    Function* signature = checker.arena.make(header);
    if (hasBody) {
        checker.error(header.loc, Diag::Function,
                      "a subroutine type has no body; a function lists its types, as in 'subroutine(Type)'");
        return signature;
    }
    signature->isSubroutineType = true;
    const Type* type = checker.arena.make(Type{.shape = {TypeKind::Subroutine}, .signature = signature});
    declareSymbol(checker, {.kind = Symbol::Kind::Type, .name = header.name, .loc = header.loc, .type = type});
    checker.subroutines.try_emplace(signature);
    return signature;
}

void associateSubroutine(Checker& checker, const WrittenQualifiers& written, Function& function, SourceLoc loc) {
    // The application chooses a subroutine by its name alone.
    const Function* other = function.nextOverload;
    if (other && (function.returnQualifiers.has(Flag::Subroutine) || other->returnQualifiers.has(Flag::Subroutine))) {
        checker.error(loc, Diag::Redefinition, "'{}' is a subroutine, so it cannot be overloaded", function.name)
            .note(other->loc, "the other is here");
    }
    for (const Type* type : written.subroutineTypes) {
        if (type->isError()) continue;
        if (!fitsSubroutineType(function, *type->signature)) {
            checker
                .error(loc, Diag::Function, "'{}' does not have the parameters and result of '{}'", function.name,
                       *type)
                .note(type->signature->loc, "declared here");
        }
        checker.subroutines[type->signature].push_back({&function, loc});
    }
    if (!written.subroutineTypes.empty() && written.qualifiers.has(LayoutKey::Index))
        claimSubroutineIndex(checker, function, written.qualifiers.layout[LayoutKey::Index], loc);
}

void checkSubroutineUniform(Checker& checker, const WrittenQualifiers& written, Variable& variable) {
    Qualifiers& qualifiers = variable.qualifiers;
    if (variable.type->isError()) return;
    if (!variable.type->innermost().is(TypeKind::Subroutine) || !written.subroutineTypes.empty()) {
        checker.error(variable.loc, Diag::InvalidType,
                      "a subroutine uniform is declared as in 'subroutine uniform Type {};'", variable.name);
        return;
    }
    if (!qualifiers.has(Flag::Subroutine) || qualifiers.storage != Storage::Uniform)
        return reportStraySubroutine(checker, *variable.type, variable.loc);

    const Placement placement{Site::Global, variable.loc, "a subroutine uniform"};
    allowOnlyFlags(checker, qualifiers, {Flag::Subroutine}, placement);
    allowOnlyKeys(checker, qualifiers, {LayoutKey::Location}, placement);
    allowOnlyWords(checker, qualifiers, {}, placement);
    if (qualifiers.has(LayoutKey::Location)) claimSubroutineLocations(checker, variable);
}

void reportStraySubroutine(Checker& checker, const Type& type, SourceLoc loc) {
    checker.error(loc, Diag::InvalidType, "only a 'subroutine uniform' can have the type {}", type);
}

void finishSubroutines(Checker& checker) {
    for (const auto& [signature, functions] : checker.subroutines) signature->calls = checker.arena.copy(functions);
}

}  // namespace shaderkiln
