#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace shaderkiln {

/// The files that builds have written for one program. It lies in the program's folder, and so goes wherever the
/// outputs are committed, copied or merged. One record for a whole output folder would have to be read and rewritten by
/// each of the processes that a Makefile starts.
///
/// It is text that `xxh128sum --check` reads: two lines of comment, and then a hash and a path on each line.
struct OutputRecord {
    static constexpr std::string_view fileName = ".shaderkiln-files";

    struct File {
        /// From the program's folder.
        std::string path;
        std::string hash;

        auto operator<=>(const File&) const = default;
    };

    std::string program;
    /// After a build that was killed, a path may have two hashes.
    std::set<File> files;

    std::string text() const;
    bool has(const std::string& path) const;
};

/// What is known of the builds into a program's folder.
struct FolderHistory {
    OutputRecord record;
    /// The paths of the staged files that killed builds have left there.
    std::vector<std::string> abandoned;
};

/// Besides the record, this takes in the one that a killed build had staged, and the manifest of a release that kept no
/// record. Throws `Failure` if the record's name is that of another file, or of a later format.
FolderHistory readHistory(const std::string& folder);

bool hasRecord(const std::string& folder);

/// The names of the programs that have a record below `output`, in order.
std::vector<std::string> findRecordedPrograms(const std::string& output);

}  // namespace shaderkiln
