#pragma once

#include <set>
#include <string>

#include "plugin/build/engine/make_rule.hpp"

namespace shaderkiln {

/// What a batch depends on. Make and Ninja ask only whether a file is newer, and so miss an older one that is moved
/// over it, a folder that is exchanged, and a link that is pointed elsewhere. Each of those changes the time of a
/// folder on the way to the file, so those folders are listed too. A needless run costs a few milliseconds.
class BatchPrerequisites {
public:
    BatchPrerequisites(std::string sourceRoot, std::string buildRoot);

    /// A path that was looked up, or a folder that was searched.
    void addInput(const std::string& path);
    void addFolder(const std::string& path);

    Prerequisites paths;

private:
    void addWayTo(const std::string& path);
    void addHolderOf(const std::string& path);

    const std::string sourceRoot_;
    const std::string buildRoot_;
    std::set<std::string> passed_;
};

}  // namespace shaderkiln
