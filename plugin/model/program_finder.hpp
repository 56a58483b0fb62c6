#pragma once

#include <string>
#include <vector>

#include "plugin/base/system/file_marks.hpp"
#include "plugin/model/project_file.hpp"
#include "plugin/model/sources.hpp"

namespace shaderkiln {

struct FoundProgram {
    Program program;
    /// The folder that the user named, or "" for a file.
    std::string origin;
    /// As in `Recipe`.
    std::string root;
};

/// Turns the files and folders of one group into programs, and adds to `searchedFolders`.
std::vector<FoundProgram> findPrograms(const SourceGroup& group, const Settings& settings, SourceFiles& files,
                                       std::vector<FileMark>& searchedFolders);

}  // namespace shaderkiln
