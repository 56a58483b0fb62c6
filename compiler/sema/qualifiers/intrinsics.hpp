#pragma once

#include "compiler/sema/core/checker.hpp"
#include "compiler/sema/qualifiers/written.hpp"

namespace shaderkiln {

Intrinsic* checkIntrinsic(Checker& checker, Keyword kind, std::span<const WrittenIntrinsicArgument> arguments,
                          SourceLoc loc);
void addIntrinsic(Checker& checker, WrittenQualifiers& written, Intrinsic* intrinsic, SourceLoc loc);

}  // namespace shaderkiln
