#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plugin/model/option_set.hpp"
#include "plugin/model/sources.hpp"

namespace shaderkiln {

/// Files and folders that are built with one set of options. Its paths are relative to `options.folder`.
struct SourceGroup {
    /// With a name the sources are one program. Without, their stems group them.
    std::optional<std::string> name;
    std::vector<SourceOptions> sources;
    /// In place of sources: the programs of that project file, with these options after its own.
    std::optional<std::string> project;
    std::optional<std::string> output;
    std::optional<std::string> embedFolder;
    std::optional<std::string> pack;
    OptionSet options;
};

struct Project {
    /// These two are relative to `defaults.folder`.
    std::optional<std::string> output;
    std::optional<std::string> pack;
    OptionSet defaults;
    std::vector<SourceGroup> groups;
};

/// `text` is the content of the file at `path`. Throws `Failure` if it is not a project.
Project parseProject(std::string_view text, const std::string& path);

/// One object of a project's "programs", which may lack sources. `origin` names it in a `Failure`.
SourceGroup parseEntry(std::string_view text, const std::string& origin);

/// A project file of these entries. Each path is joined to its group's folder, which should be absolute.
std::string projectText(const std::vector<SourceGroup>& groups);

}  // namespace shaderkiln
