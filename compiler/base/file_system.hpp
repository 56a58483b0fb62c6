#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace shaderkiln {

class TokenCachePool;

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

struct IncludeRequest {
    std::string_view name;       ///< As written.
    std::string_view requester;  ///< The path of the file that has the `#include`.
    bool quoted = false;
    size_t depth = 1;  ///< 1 for an include of the source itself.
};

struct IncludedFile {
    std::string path;
    FileContent content;
};

/// The compiler's only way to files. Paths are UTF-8.
class FileSystem {
public:
    FileSystem() = default;
    FileSystem(const FileSystem&) = delete;
    FileSystem& operator=(const FileSystem&) = delete;
    virtual ~FileSystem() = default;

    virtual FileContent read(const std::string& path) = 0;
    /// The same. One that keeps what it has read can spare each compilation a copy.
    virtual std::shared_ptr<const FileContent> share(const std::string& path) {
        return std::make_shared<const FileContent>(read(path));
    }
    /// An answer, even that the file is missing, stands in for the compiler's own search through `read`.
    virtual std::optional<IncludedFile> resolve(const IncludeRequest& /*request*/) { return std::nullopt; }
    /// Where the compilations that read these files may share their tokens.
    virtual TokenCachePool* tokenCaches() { return nullptr; }
};

}  // namespace shaderkiln
