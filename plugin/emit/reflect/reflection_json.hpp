#pragma once

#include <string>

#include "plugin/emit/reflect/program_reflection.hpp"

/// The reflection file that docs/outputs.md describes.
namespace shaderkiln {

class JsonWriter;

inline constexpr int reflectionFormat = 1;

std::string reflectionJson(const ProgramReflection& reflection);
/// Its keys, as those of an object within another document.
void writeReflection(JsonWriter& writer, const ProgramReflection& reflection);

/// What any release has stored. Throws `Failure`, in which `path` names the file, if it is damaged.
ProgramReflection readReflection(std::string_view text, std::string_view path);

}  // namespace shaderkiln
