#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

/// A call of a built-in function whose definition leaves the types of some arguments to a hook.
class OpenCall {
public:
    OpenCall(Checker& checker, Expr& call, SourceLoc loc) : checker_(checker), call_(call), loc_(loc) {}

protected:
    Hook hook() const { return call_.overload().lowering->hook; }
    bool is(spv::Op op) const { return call_.overload().is(op); }
    const Type& typeOf(size_t argument) const { return *call_.operand(argument).type; }

    /// Reports that the function needs `what`, unless that holds.
    bool expect(bool holds, std::string_view what) {
        if (!holds) checker_.error(loc_, Diag::Argument, "'{}' needs {}", call_.overload().lowering->name.view(), what);
        return holds;
    }

    Checker& checker_;
    Expr& call_;
    SourceLoc loc_;
};

}  // namespace shaderkiln
