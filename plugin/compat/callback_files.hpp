#pragma once

#include "compiler/base/file_system.hpp"

namespace shaderkiln {

/// Serves `#include` through a program's callbacks, as libshaderc and glslang's library both do.
class CallbackFiles : public FileSystem {
public:
    FileContent read(const std::string& /*path*/) final { return {}; }

    /// A name in quotes is tried as a local one first.
    std::optional<IncludedFile> resolve(const IncludeRequest& request) override {
        if (request.quoted) {
            IncludedFile file = ask(request, true);
            if (file.content.status == FileContent::Status::Read) return file;
        }
        return ask(request, false);
    }

protected:
    virtual IncludedFile ask(const IncludeRequest& request, bool isLocal) = 0;

    static IncludedFile unreadable(const IncludeRequest& request, std::string problem) {
        return {std::string(request.name), {.status = FileContent::Status::Unreadable, .problem = std::move(problem)}};
    }

    /// An answer without a path is a failure, and its text is the reason.
    static IncludedFile answerOf(const IncludeRequest& request, std::string_view path, const char* text, size_t size) {
        std::string content = text ? std::string(text, size) : "";
        if (path.empty()) return unreadable(request, std::move(content));
        return {std::string(path), {FileContent::Status::Read, std::move(content)}};
    }
};

}  // namespace shaderkiln
