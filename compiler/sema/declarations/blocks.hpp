#pragma once

#include "compiler/sema/core/checker.hpp"
#include "compiler/sema/qualifiers/written.hpp"

namespace shaderkiln {

/// Makes a buffer reference's name a type, ahead of its members.
Record* announceReference(Checker& checker, const WrittenQualifiers& written, Name name, SourceLoc loc);
void declareBlock(Checker& checker, const WrittenQualifiers& written, Name name, SourceLoc loc,
                  std::span<const WrittenMember> members, const WrittenName& instance);

}  // namespace shaderkiln
