#include <glslang/StandAlone/DirStackFileIncluder.h>

#include <algorithm>

#include "plugin/base/system/files.hpp"

namespace glslang {

using namespace shaderkiln;

FolderIncluder::IncludeResult* FolderIncluder::includeLocal(const char* name, const char* includer, size_t depth) {
    chainFolders_.resize(std::max<size_t>(depth, 1));
    chainFolders_.back() = folderOf(includer);
    for (const std::vector<std::string>* folders : {&chainFolders_, &givenFolders_}) {
        for (auto folder = folders->rbegin(); folder != folders->rend(); ++folder) {
            std::string path = joinPath(*folder, name);
            // Sources written on Windows must build everywhere.
            std::ranges::replace(path, '\\', '/');
            auto file = std::make_unique<FileContent>(readFile(path));
            if (file->status != FileContent::Status::Read) continue;
            paths_.insert(path);
            auto* result = new IncludeResult(path, file->bytes.data(), file->bytes.size(), nullptr);
            result->userData = file.release();
            return result;
        }
    }
    return nullptr;
}

void FolderIncluder::releaseInclude(IncludeResult* result) {
    if (result) delete static_cast<FileContent*>(result->userData);
    delete result;
}

}  // namespace glslang
