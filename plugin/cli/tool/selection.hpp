#pragma once

#include <string>
#include <vector>

#include "plugin/pipeline/project_file.hpp"

namespace shaderkiln {

/// Which programs a command is about, as its command line says it.
struct Selection {
    SourceGroup arguments;
    std::string projectFile;
    /// "2/4", or empty for all.
    std::string shard;
    /// Overrides the project's.
    std::string output;
};

struct Plan {
    /// In order of their names.
    std::vector<Recipe> recipes;
    std::string output;
    /// Empty if the sources were named on the command line.
    std::string projectFile;
};

/// Reads the project file and lists the folders. Throws `Failure` if the call is wrong.
Plan makePlan(const Selection& selection);

/// Throws `Failure` if a program's target is plain GLSL.
void requireSpirv(const Plan& plan);

}  // namespace shaderkiln
