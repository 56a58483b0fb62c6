#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

/// A function that a call may mean: the shader's own, or a built-in one.
struct Callee {
    Function* function = nullptr;
    const lang::Overload* builtin = nullptr;

    explicit operator bool() const { return function != nullptr || builtin != nullptr; }
    size_t parameterCount() const { return function ? function->parameters.size() : builtin->parameters.size(); }
    Direction direction(size_t index) const {
        return function ? function->parameters[index]->direction : builtin->parameters[index].direction;
    }
    Shape shape(size_t index) const {
        return function ? function->parameters[index]->type->shape : *builtin->parameters[index].shape;
    }
};

/// The overloads of the built-in function with that name, in any dialect.
std::span<const lang::Overload> builtinOverloads(Name name);

std::vector<std::string> parameterTypesOf(const lang::Overload& overload);

/// Rewrites the errors about calls that came before this declaration.
void explainEarlierCalls(Checker& checker, Function& function);

/// Picks the function that a call means, or reports why there is none.
Callee resolveCall(Checker& checker, Name name, SourceLoc loc, std::span<Expr* const> arguments);

/// The same, where only one function comes into question.
Callee resolveCall(Checker& checker, Function& only, SourceLoc loc, std::span<Expr* const> arguments);

}  // namespace shaderkiln
