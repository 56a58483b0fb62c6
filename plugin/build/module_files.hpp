#pragma once

#include <span>
#include <string>
#include <vector>

#include "plugin/build/program_outputs.hpp"
#include "plugin/model/recipe.hpp"

namespace shaderkiln {

/// A module at the path that `--module-file` gives it, and in the shape of `--module-template`.
struct ModuleFile {
    std::string path;
    std::string installedName;
    std::string bytes;
};

/// Empty unless the recipe has a module file. Throws `Failure` if two modules that differ have one path.
std::vector<ModuleFile> moduleFilesOf(const Recipe& recipe, const ProgramOutputs& program);

struct GatheredProgram {
    const Recipe* recipe = nullptr;
    OutputFiles files;
};

/// The template, with each part from `@each@` to `@end@` repeated for every module of the programs.
std::string gatherModules(std::string_view textTemplate, std::span<const GatheredProgram> programs);

}  // namespace shaderkiln
