#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plugin/model/item_words.hpp"

namespace shaderkiln {

/// Files and folders that are built with one set of options: a command line, a call in CMake, or an entry of a project.
struct SourceGroup {
    /// With a name the sources are one program. Without, their stems group them.
    std::optional<std::string> name;
    std::vector<SourceOptions> sources;
    /// In place of sources: the programs of that project file, with these options after its own.
    std::optional<std::string> project;
    OptionList options;
};

struct Project {
    OptionList defaults;
    std::vector<SourceGroup> groups;
};

/// `text` is the content of the file at `path`. Throws `Failure` if it is not a project.
Project parseProject(std::string_view text, const std::string& path);

/// One object of a project's "programs", which may lack sources. `origin` names it in a `Failure`.
SourceGroup parseEntry(std::string_view text, const std::string& origin);

/// A project file of these entries, whose paths should be absolute.
std::string projectText(const std::vector<SourceGroup>& groups);

}  // namespace shaderkiln
