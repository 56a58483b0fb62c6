#pragma once

#include <set>
#include <string>
#include <vector>

#include "plugin/build/engine/build.hpp"

namespace shaderkiln {

using Prerequisites = std::set<std::string>;

/// `path` in the form in which a build system finds the same file.
std::string trackablePath(const std::string& path);

/// What a build system must watch to notice a change at a path that was looked up: the file, or else the nearest folder
/// that exists. Its time changes when a header appears that would shadow another.
std::string prerequisiteFor(const std::string& path);

/// The paths of the files that a build has written, or found in place.
std::vector<std::string> outputsOf(const BuildResult& result);

/// Tells Make or Ninja when to run a build again.
struct MakeRule {
    std::string depfile;
    /// A file that every build touches, since the outputs are touched only when they change.
    std::string stamp;
    /// CMake copies a depfile for Make without its escapes. A wildcard in place of such a character survives that.
    bool usesWildcards = false;

    void write(const Prerequisites& prerequisites, const OutputWriter& writer) const;
    /// The rule of a build that has succeeded. It lists the outputs too, so that they come back when they are deleted.
    void write(const Plan& plan, const MarkedFiles& files, const BuildResult& result) const;
};

}  // namespace shaderkiln
