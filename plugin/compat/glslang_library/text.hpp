#pragma once

#include "compiler/compat/active_interface.hpp"
#include "compiler/diag/diagnostics.hpp"

/// What glslang's program and its library print, in their forms.
namespace shaderkiln {

struct PlaceStyle {
    bool absolutePath = false;
    bool column = false;
};

/// `ERROR: file:line: text` on one line for each, as editors expect.
std::string glslangMessages(std::span<const Diagnostic> diagnostics, const SourceMap& sources, PlaceStyle style);
/// What follows the messages of a unit that has errors.
std::string glslangErrorCount(std::span<const Diagnostic> diagnostics);

/// The module as a list of words, which with a name is a C array.
std::string glslangHexadecimal(std::span<const uint32_t> module, std::string_view name);

std::string glslangGlslVersion();
std::string glslangEsslVersion();
std::string glslangSpirvVersion();
inline constexpr int glslangGeneratorVersion = 11;

/// The answer to `-q`.
std::string glslangReflection(const ActiveInterface& active);

}  // namespace shaderkiln
