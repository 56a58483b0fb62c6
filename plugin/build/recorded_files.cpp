#include "plugin/build/recorded_files.hpp"

namespace shaderkiln {

FileContent RecordedFiles::read(const std::string& path) {
    FileContent content = files_.read(path);
    lookups_.emplace(path, FileState::of(content));
    return content;
}

std::optional<std::string> RecordedFiles::explainMissing(const std::string& path) const {
    return files_.explainMissing(path);
}

}  // namespace shaderkiln
