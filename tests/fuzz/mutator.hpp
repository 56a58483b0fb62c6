#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace shaderkiln::fuzz {

/// Changes a shader in one place, by whole tokens, operands or statements, so that the result has a fair chance to get
/// past the parser. New words come from the compiler's own tables.
std::string mutate(std::string_view shader, uint32_t seed);

/// Copies a statement or declaration of `donor` into `shader`, and enables the donor's extensions.
std::string crossOver(std::string_view shader, std::string_view donor, uint32_t seed);

}  // namespace shaderkiln::fuzz
