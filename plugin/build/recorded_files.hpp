#pragma once

#include <map>
#include <string>

#include "plugin/base/digest.hpp"
#include "plugin/base/system/files.hpp"

namespace shaderkiln {

/// What a look-up found, without the bytes.
struct FileState {
    FileContent::Status status = FileContent::Status::Missing;
    Digest content;

    static FileState of(const FileContent& file) { return {file.status, Digest::of(file.bytes)}; }
    bool operator==(const FileState&) const = default;
};

/// Notes what one program reads. Unlike a `Snapshot`, it also knows that of a build that was aborted.
class RecordedFiles final : public SourceFiles {
public:
    /// `files` must outlive this.
    explicit RecordedFiles(SourceFiles& files) : files_(files) {}

    FileContent read(const std::string& path) override;
    std::optional<std::string> explainMissing(const std::string& path) const override;
    std::string resolveLinks(const std::string& path) const override { return files_.resolveLinks(path); }
    TokenCachePool* tokenCaches() override { return files_.tokenCaches(); }

    /// By path, failed ones too.
    const std::map<std::string, FileState>& lookups() const { return lookups_; }

private:
    SourceFiles& files_;
    std::map<std::string, FileState> lookups_;
};

}  // namespace shaderkiln
