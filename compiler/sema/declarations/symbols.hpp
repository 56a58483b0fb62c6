#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

enum class NameUse : uint8_t { Variable, StructMember, Other };
void checkReservedName(Checker& checker, Name name, SourceLoc loc, NameUse use = NameUse::Variable);
/// Adds it to the current scope, or reports that the name is taken there.
bool declareSymbol(Checker& checker, const Symbol& symbol);

}  // namespace shaderkiln
