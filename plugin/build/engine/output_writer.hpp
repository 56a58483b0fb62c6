#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "plugin/base/system/file_marks.hpp"
#include "plugin/build/engine/outcome.hpp"
#include "plugin/build/engine/output_record.hpp"
#include "plugin/model/output_files.hpp"

namespace shaderkiln {

/// A file that a build wants on the disk.
struct PlacedFile {
    OutputRole role = OutputRole::InFolder;
    std::string name;
    std::string path;
    Blob content;
};

/// Where `files` go for a program whose folder is `folder`.
std::vector<PlacedFile> placeInFolder(const OutputFiles& files, const std::string& folder);

/// One spelling for all the paths that name an entry of a folder. The entry itself may be a link.
std::string entryOf(const std::string& path);

/// Everything that a build writes or deletes outside its cache goes through here, under these rules:
///
/// | A file                                     | may be replaced           | may be deleted                        |
/// | an input, or one with a shader's suffix    | never                     | never                                 |
/// | one that the user named                    | yes                       | if it is as a record says it was left |
/// | one that Shaderkiln named                  | if a build has written it | the same                              |
///
/// A folder goes only when it is empty. Each file is replaced atomically, and one that would not change is not touched.
/// Safe from any thread. All functions throw `Failure` where they would have to break a rule.
class OutputWriter {
public:
    enum class Mode : bool { Compare, Write };

    struct Changes {
        /// The paths of the outputs that were missing or differed.
        std::vector<std::string> outdated;
        /// The paths of earlier outputs that the program no longer has.
        std::vector<std::string> obsolete;
        std::vector<WrittenFile> outputs;
    };

    OutputWriter() = default;
    /// `wanted` has the `entryOf` files that programs may share. They stay, whichever program gives them up.
    OutputWriter(Mode mode, std::span<const SharedMark> inputs, std::set<std::string> wanted = {});

    /// Brings the disk in line with a program. Every new file is written in full before any is replaced, so a full disk
    /// loses nothing. They are replaced in their order, and obsolete files go after that: whichever manifest a reader
    /// finds, its files are there. Other builds wait for their turn at `folder`.
    Changes updateProgram(const std::string& program, const std::string& folder,
                          std::span<const PlacedFile> files) const;
    /// Removes the program's files, and the folders below `output` that this leaves empty.
    void removeProgram(const std::string& folder, const std::string& output) const;

    /// For a file that the user named, and that belongs to no one program: a pack, a report or a depfile. Links are
    /// followed.
    void checkNamedFile(const std::string& path) const;
    void writeNamedFile(const std::string& path, std::string_view bytes) const;

private:
    struct Update;

    bool isInput(const std::string& path) const;
    void requireReplaceable(const std::string& path) const;
    void compare(const PlacedFile& file, Update& update) const;
    void findObsolete(Update& update) const;
    static void apply(Update& update);

    Mode mode_ = Mode::Write;
    std::set<std::pair<uint64_t, uint64_t>> inputs_;  ///< Their devices and numbers.
    std::set<std::string> wanted_;
};

}  // namespace shaderkiln
