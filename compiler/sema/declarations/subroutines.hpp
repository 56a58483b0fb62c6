#pragma once

#include <span>

#include "compiler/sema/core/checker.hpp"
#include "compiler/sema/qualifiers/written.hpp"

/// GLSL 4.60 §6.1.2. SPIR-V has no subroutines, so these are only ever checked.
namespace shaderkiln {

/// The list of `subroutine(A, B)`.
void listSubroutineTypes(Checker& checker, WrittenQualifiers& written, std::span<const WrittenName> names);
/// `subroutine vec4 Shade(vec3 normal);`
Function* declareSubroutineType(Checker& checker, const Function& header, bool hasBody);
/// Makes a function one of each subroutine type that its declaration lists.
void associateSubroutine(Checker& checker, const WrittenQualifiers& written, Function& function, SourceLoc loc);
/// For a global that says `subroutine`, or has a subroutine type.
void checkSubroutineUniform(Checker& checker, const WrittenQualifiers& written, Variable& variable);
void reportStraySubroutine(Checker& checker, const Type& type, SourceLoc loc);
/// Gives each subroutine type its functions, once all are known.
void finishSubroutines(Checker& checker);

}  // namespace shaderkiln
