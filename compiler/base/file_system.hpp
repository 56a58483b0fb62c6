#pragma once

#include <cstdint>
#include <string>

namespace shaderkiln {

struct FileContent {
    enum class Status : uint8_t {
        Read,
        Missing,     ///< Nothing, or a folder, is there. An include search goes on.
        Unreadable,  ///< A file is there, so an include search must stop rather than pick another.
    };

    Status status = Status::Missing;
    std::string bytes;
    /// Equal for all the paths that lead to one file, which is what `#pragma once` compares.
    std::string identity;
    /// Why the file is unreadable.
    std::string problem;
};

/// The compiler's only way to files. Paths are UTF-8.
class FileSystem {
public:
    FileSystem() = default;
    FileSystem(const FileSystem&) = delete;
    FileSystem& operator=(const FileSystem&) = delete;
    virtual ~FileSystem() = default;

    virtual FileContent read(const std::string& path) = 0;
};

}  // namespace shaderkiln
