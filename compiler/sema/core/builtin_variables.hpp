#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

/// The built-in variable or block member with that name, created on first use; null if this dialect has none. One that
/// only lacks an extension is reported, and returned all the same.
Symbol* findBuiltinVariable(Checker& checker, Name name, SourceLoc loc);

/// The unit's one variable for a built-in block.
Variable* builtinBlock(Checker& checker, const lang::VariableInfo& info, Name instance, SourceLoc loc);

/// Reports why a name that GLSL knows is not a variable here. Returns false for a name that it does not know.
bool explainMissingBuiltin(Checker& checker, Name name, SourceLoc loc);

inline bool isBuiltin(const lang::VariableInfo* info, spv::BuiltIn which) {
    return info != nullptr && info->hasBuiltIn && info->builtIn == which;
}

int valueOf(const Checker& checker, lang::Number number);

/// `gl_WorkGroupSize`, which is whatever the layout has said.
Expr* workgroupSize(Checker& checker, Variable& variable, SourceLoc loc);

/// The structure of a built-in variable, by its own name; null for any other name.
const Type* findBuiltinType(Checker& checker, Name name);

/// The one built-in constant that a shader may declare again with a value of its own.
inline constexpr std::string_view micromapSwitch = "gl_EnableOpacityMicromapEXT";

}  // namespace shaderkiln
