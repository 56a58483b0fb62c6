#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "plugin/model/plan.hpp"

namespace shaderkiln {

/// Tells the programs that a build once had from those that other builds keep in the same output folder.
///
/// The outputs do not say, since they are the same wherever the sources lie. So a build that joins others in a folder
/// lists its programs in a file there, and what no list has is the first build's. A folder of one build has no such
/// file.
class Ownership {
public:
    static constexpr const char* fileName = ".shaderkiln-builds.json";

    /// Before the build writes anything.
    Ownership(std::string output, const ProgramsByOrigin& programs);

    /// After it has.
    void record() const;

    /// The folders of the programs that this build's origins no longer have.
    std::vector<std::string> findGone() const;

private:
    ProgramsByOrigin readLists() const;
    bool isBuilt(const std::string& name) const;
    bool isFromFirstRelease(const std::string& name) const;

    std::string output_;
    /// With origins as the file has them: relative to the output folder.
    ProgramsByOrigin programs_;
    /// Those origins that have nothing in the folder yet.
    ProgramsByOrigin newcomers_;
};

}  // namespace shaderkiln
