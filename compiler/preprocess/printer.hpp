#pragma once

#include <string>

#include "compiler/preprocess/preprocessor.hpp"

namespace shaderkiln {

/// The rest of a unit as text that compiles to the same result. Tokens keep their files and lines.
std::string printTokens(Preprocessor& preprocessor, const SourceMap& sources);

}  // namespace shaderkiln
