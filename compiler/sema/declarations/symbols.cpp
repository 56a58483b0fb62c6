#include "compiler/sema/declarations/symbols.hpp"

#include "compiler/sema/core/indexing.hpp"
#include "compiler/sema/core/overloads.hpp"

namespace shaderkiln {

void checkReservedName(Checker& checker, Name name, SourceLoc loc, NameUse use) {
    const std::string_view text = name.text();
    const bool hasPrefix = text.starts_with("gl_");
    // GL_EXT_spirv_intrinsics exists so that a header can supply built-ins.
    if ((!hasPrefix && !name.hasDoubleUnderscore()) || checker.has(Feature::EXT_spirv_intrinsics)) return;
    constexpr std::string_view hasUnderscores = "names that contain '__' are reserved";
    if (hasPrefix) {
        checker.breach(lapseIf(use == NameUse::StructMember), loc, Diag::Reserved,
                       "names that start with 'gl_' are reserved");
    } else if (use == NameUse::Variable) {
        checker.warning(loc, Diag::Reserved, hasUnderscores);
    } else {
        checker.workspace.diagnostics.remark(loc, Diag::Reserved, hasUnderscores);
    }
}

bool declareSymbol(Checker& checker, const Symbol& symbol) {
    checkReservedName(checker, symbol.name, symbol.loc, symbol.variable ? NameUse::Variable : NameUse::Other);
    // GLSL ES 3.00 §4.2.3: the built-in functions are in the global scope, and not around it.
    if (checker.has(Feature::SealedBuiltins) && checker.scopes.atGlobalScope() &&
        symbol.kind == Symbol::Kind::Variable &&
        std::ranges::any_of(builtinOverloads(symbol.name),
                            [&](const lang::Overload& overload) { return checker.dialect.allows(*overload.gate); })) {
        checker.error(symbol.loc, Diag::Redefinition, "'{}' is a built-in function", symbol.name);
    }
    if (const Symbol* existing = checker.scopes.findInThisScope(symbol.name)) {
        const bool oneIsFunction =
            (existing->kind == Symbol::Kind::Function) != (symbol.kind == Symbol::Kind::Function);
        const bool involvesType = existing->kind == Symbol::Kind::Type || symbol.kind == Symbol::Kind::Type;
        const bool separateNamespaces = oneIsFunction && !involvesType && !checker.has(Feature::OneNamespace);
        const bool wasUndeclared = existing->variable != nullptr && existing->variable->type->isError();
        if (!separateNamespaces && !wasUndeclared) {
            checker.error(symbol.loc, Diag::Redefinition, "'{}' is already declared", symbol.name)
                .note(existing->loc, "declared here");
            return false;
        }
    }
    checker.scopes.add(symbol);
    if (checker.index && symbol.kind != Symbol::Kind::Function)
        noteSymbol(checker, symbol, symbol.loc, Mention::Declaration);
    return true;
}

}  // namespace shaderkiln
