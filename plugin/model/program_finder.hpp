#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plugin/model/project_file.hpp"

namespace shaderkiln {

struct Grouping {
    /// Each file is a program.
    bool single = false;
    /// For the files that are not given one.
    std::optional<std::string> stage;
};

struct FoundProgram {
    Program program;
    /// The folder that the user named, or "" for a file.
    std::string origin;
};

/// Turns the files and folders of one group into programs, and adds to `searchedFolders`.
std::vector<FoundProgram> findPrograms(const SourceGroup& group, const Grouping& grouping, const Settings& settings,
                                       std::vector<std::string>& searchedFolders);

}  // namespace shaderkiln
