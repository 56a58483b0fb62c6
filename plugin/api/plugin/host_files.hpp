#pragma once

#include <shaderkiln/plugin.h>

#include "plugin/base/system/files.hpp"

namespace shaderkiln {

/// The files behind a host's callback. They have no links, so a file is identified by its `normalPath`: an archive or a
/// table cannot resolve "..".
class HostFiles final : public SourceFiles {
public:
    explicit HostFiles(const ShaderkilnFiles& files) : files_(files) {}

    FileContent read(const std::string& path) override;
    std::optional<std::string> explainMissing(const std::string& /*path*/) const override { return std::nullopt; }
    std::string resolveLinks(const std::string& path) const override { return normalPath(os::absolutePath(path)); }

private:
    ShaderkilnFiles files_;
};

}  // namespace shaderkiln
