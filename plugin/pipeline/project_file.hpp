#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "plugin/pipeline/option_set.hpp"

namespace shaderkiln {

/// Files and folders that are built with one set of options.
struct SourceGroup {
    /// With a name the sources are one program. Without, their stems group them.
    std::string name;
    /// Relative to `options.folder`.
    std::vector<std::string> paths;
    OptionSet options;
};

struct Project {
    std::string output;
    OptionSet defaults;
    std::vector<SourceGroup> groups;
};

/// `text` is the content of the file at `path`. Throws `Failure` if it is not a project.
Project parseProject(std::string_view text, const std::string& path);

/// One object of a project's "programs", which may lack sources. `origin` names it in a `Failure`.
SourceGroup parseEntry(std::string_view text, const std::string& origin);

}  // namespace shaderkiln
