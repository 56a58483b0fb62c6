#pragma once

#include <string>

#include "compiler/lang/dialect.hpp"

namespace shaderkiln {

/// The built-in variables and overloads of a dialect, one a line, with those that an extension would have to enable.
std::string dumpBuiltinSymbols(const Dialect& dialect);

}  // namespace shaderkiln
