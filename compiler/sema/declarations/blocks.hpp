#pragma once

#include "compiler/sema/core/checker.hpp"
#include "compiler/sema/qualifiers/written.hpp"

namespace shaderkiln {

/// Makes a buffer reference's name a type, ahead of its members.
Record* announceReference(Checker& checker, const WrittenQualifiers& written, Name name, SourceLoc loc);
/// A block that stands as the type of a member, in a structured heap. Leaves in `written` what applies to the member.
const Type* declareInlineBlock(Checker& checker, WrittenQualifiers& written, Name name, SourceLoc loc,
                               std::span<const WrittenMember> members);
void declareBlock(Checker& checker, const WrittenQualifiers& written, Name name, SourceLoc loc,
                  std::span<const WrittenMember> members, const WrittenName& instance);

}  // namespace shaderkiln
