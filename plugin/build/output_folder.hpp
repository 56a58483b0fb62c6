#pragma once

#include <set>
#include <string>
#include <vector>

#include "plugin/build/program_outputs.hpp"
#include "plugin/model/recipe.hpp"

namespace shaderkiln {

/// What it takes to bring the disk in line with a program. Whoever applies it holds an `os::FolderLock` from before it
/// is made, or another build could remove the files that this one finds in place.
class OutputChanges {
public:
    /// Only reads. `program` must outlive the changes. One without files removes the outputs. `spared` are the paths of
    /// other programs' outputs, which may look like obsolete ones.
    OutputChanges(const ProgramOutputs& program, const Destination& destination, const std::set<std::string>& spared);

    /// The paths of all the outputs.
    const std::vector<std::string>& outputs() const { return outputs_; }
    /// The paths of those that are missing or differ.
    std::vector<std::string> outdated() const;
    /// The paths of earlier outputs that the manifest no longer names.
    const std::vector<std::string>& obsolete() const { return obsolete_; }

    /// Writes every new file in full before it replaces any, so a full disk loses nothing. The manifest is replaced
    /// last, and obsolete files go after that: whichever manifest a reader finds, its files are there.
    void apply() const;

private:
    struct Write {
        std::string path;
        std::string_view bytes;
    };

    void expect(std::string path, std::string_view bytes);
    void findObsolete(const ProgramOutputs& program, const std::string& folder);
    void findObsoleteFlatFiles(const ProgramOutputs& program, const Destination& destination);

    std::vector<std::string> outputs_;
    std::vector<Write> writes_;
    std::vector<std::string> obsolete_;
};

}  // namespace shaderkiln
