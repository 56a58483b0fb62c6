#pragma once

#include <map>
#include <mutex>

#include "plugin/base/system/files.hpp"

namespace shaderkiln {

/// The disk, for a call with several inputs, which mostly include the same headers.
class FilesReadOnce final : public FileSystem {
public:
    FileContent read(const std::string& path) override { return *share(path); }
    std::shared_ptr<const FileContent> share(const std::string& path) override {
        const std::scoped_lock lock(mutex_);
        std::shared_ptr<const FileContent>& content = contents_[path];
        if (!content) content = std::make_shared<const FileContent>(readFile(path));
        return content;
    }
    TokenCachePool* tokenCaches() override { return &tokenCaches_; }

private:
    std::mutex mutex_;
    std::map<std::string, std::shared_ptr<const FileContent>> contents_;
    TokenCachePool tokenCaches_;
};

}  // namespace shaderkiln
