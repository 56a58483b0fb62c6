#pragma once

#include "compiler/sema/core/checker.hpp"
#include "compiler/sema/qualifiers/placement.hpp"
#include "compiler/sema/qualifiers/written.hpp"

namespace shaderkiln {

ArraySize checkArraySize(Checker& checker, Expr* size);
/// Gives the result unsized dimensions of its own, even where they come from `type`.
const Type* withDimensions(Checker& checker, const Type* type, std::span<const ArraySize> dimensions, SourceLoc loc);
const Type* declareStruct(Checker& checker, Name name, SourceLoc loc, std::span<const WrittenMember> members);
/// Checks what members of structures and blocks have in common. `Member::qualifiers` are as written.
std::span<Member> checkMembers(Checker& checker, std::span<const WrittenMember> written, Site site);
void completeRecord(Checker& checker, Record& record);

}  // namespace shaderkiln
