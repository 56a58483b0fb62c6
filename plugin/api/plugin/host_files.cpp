#include "plugin/api/plugin/host_files.hpp"

#include "plugin/base/failure.hpp"

namespace shaderkiln {

FileContent HostFiles::read(const std::string& path) {
    if (files_.read == nullptr) fail("ShaderkilnFiles has no function to read with");
    std::string identity = normalPath(path);
    const void* bytes = nullptr;
    size_t size = 0;
    const ShaderkilnFileStatus status = files_.read(files_.context, identity.c_str(), &bytes, &size);
    if (status == SHADERKILN_FILE_MISSING) return {};
    if (status != SHADERKILN_FILE_FOUND || (bytes == nullptr && size != 0)) {
        return {.status = FileContent::Status::Unreadable, .problem = "the host could not read it"};
    }
    if (size > largestFile)
        return {.status = FileContent::Status::Unreadable,
                .problem = formatText("it is larger than the limit of {} MB", largestFile >> 20U)};
    const auto* text = static_cast<const char*>(bytes);
    return {FileContent::Status::Read, std::string(text, text + size), std::move(identity)};
}

}  // namespace shaderkiln
