#pragma once

#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "compiler/base/file_system.hpp"
#include "compiler/base/paths.hpp"
#include "compiler/preprocess/token_cache_pool.hpp"
#include "plugin/base/system/os_files.hpp"

namespace shaderkiln {

/// On failure these return false and leave the reason in `errno`.
bool readAll(std::FILE* stream, std::string& bytes);
bool writeAll(std::FILE* stream, std::string_view bytes) noexcept;

bool exists(const std::string& path);
bool isFolder(const std::string& path);
bool isSameFile(const std::string& first, const std::string& second);

/// Whether two paths differ in letter case at most, and the file system ignores that.
bool isRespelling(const std::string& first, const std::string& second);

/// Absolute and normal, with the links resolved in as much of it as exists.
std::string canonicalPath(const std::string& path);

/// Empty if it cannot be listed.
std::vector<os::FolderEntry> entriesOf(const std::string& folder);

os::FileTime currentTime();

FileContent readFile(const std::string& path);

/// The bytes of a file that the user named.
std::string readRequiredFile(const std::string& path);

/// The likely reason why nothing was found at `path`: it is a folder, or is spelled as only Windows accepts it.
std::optional<std::string> explainMissingFile(const std::string& path);

/// Where a build's sources come from.
class SourceFiles : public FileSystem {
public:
    /// The likely reason why `read` found nothing, if there is a guess.
    virtual std::optional<std::string> explainMissing(const std::string& path) const = 0;

    /// Throws a `Failure` that says why `content`, read from `path`, is not there.
    [[noreturn]] void failToRead(const std::string& path, const FileContent& content) const;
    TokenCachePool* tokenCaches() override { return &tokenCaches_; }

private:
    TokenCachePool tokenCaches_;
};

class DiskFiles final : public SourceFiles {
public:
    FileContent read(const std::string& path) override { return readFile(path); }
    std::optional<std::string> explainMissing(const std::string& path) const override {
        return explainMissingFile(path);
    }
};

/// New content, written beside the file that it is for. Until `commit`, that file stays as it was.
class StagedFile {
public:
    static constexpr std::string_view suffix = ".kiln-tmp";

    StagedFile(std::string path, std::string_view bytes);
    StagedFile(StagedFile&& other) noexcept
        : path_(std::move(other.path_)), temporary_(std::exchange(other.temporary_, {})) {}
    ~StagedFile();

    void commit();

    /// Whether `path` is a staged file so old that its writer must have been killed.
    static bool isAbandoned(const std::string& path);

private:
    std::string path_;
    std::string temporary_;
};

/// Replaces a file atomically. Devices, pipes and symbolic links are written through.
void writeFile(const std::string& path, std::string_view bytes);

void createFolders(const std::string& path);

}  // namespace shaderkiln
