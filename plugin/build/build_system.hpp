#pragma once

#include <set>
#include <string>
#include <vector>

#include "plugin/build/output_folder.hpp"
#include "plugin/build/snapshot.hpp"

namespace shaderkiln {

/// `path` in the form in which a build system finds the same file.
std::string trackablePath(const std::string& path);

/// What a build system must watch to notice any change to the snapshot: the files that were read, and for each failed
/// look-up the nearest folder that exists. Its time changes when a header appears that would shadow another.
std::vector<std::string> prerequisitesOf(const Snapshot& snapshot);

/// Tells Make or Ninja when to run a build again.
struct BuildRule {
    std::string depfile;
    /// A file that every build touches, since the outputs are touched only when they change.
    std::string stamp;
    /// The depfile's name for the stamp, if it is not the path.
    std::string target;
    /// File names of the outputs that the build system knows. The depfile lists the others, so that they come back
    /// when they are deleted; listing these would be a cycle.
    std::vector<std::string> declaredOutputs;
    /// CMake copies a depfile for Make without its escapes. A wildcard in place of such a character survives that.
    bool usesWildcards = false;

    /// What one program adds to the depfile. `changes` must have been applied.
    std::set<std::string> track(const Snapshot& snapshot, const OutputChanges& changes) const;
    /// Adds an output, unless it is declared.
    void trackOutput(const std::string& path, std::set<std::string>& prerequisites) const;
    void write(const std::set<std::string>& prerequisites) const;
};

}  // namespace shaderkiln
