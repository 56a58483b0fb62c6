#pragma once

#include <span>
#include <vector>

#include "plugin/pipeline/cooked_program.hpp"
#include "plugin/pipeline/variants.hpp"
#include "plugin/reflect/program_reflection.hpp"
#include "plugin/support/json.hpp"

namespace shaderkiln {

struct BuiltVariant {
    Variant variant;
    /// For each source, an index into `BuiltProgram::modules`.
    std::vector<size_t> modules;
    ProgramReflection reflection;
};

/// A program after the compiler, the optimizer and the validator, and before it becomes files.
struct BuiltProgram {
    std::vector<std::vector<uint32_t>> modules;
    std::vector<BuiltVariant> variants;
};

inline constexpr int manifestFormat = 1;

/// How the manifest and the include graph start a variant: with its name, if it has one, and its macros.
Json variantJson(const Variant& variant);

/// The content of the program's folder.
std::vector<OutputFile> assembleFiles(const Recipe& recipe, const BuiltProgram& built);

}  // namespace shaderkiln
