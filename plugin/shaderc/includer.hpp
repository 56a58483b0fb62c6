#pragma once

#include "compiler/base/file_system.hpp"
#include "plugin/shaderc/handles.hpp"

namespace shaderkiln::libshaderc {

/// Serves `#include` through the caller's callbacks.
class Includer final : public FileSystem {
public:
    explicit Includer(const shaderc_compile_options& options) : options_(options) {}

    FileContent read(const std::string& /*path*/) override { return {}; }
    std::optional<IncludedFile> resolve(const IncludeRequest& request) override;

private:
    IncludedFile ask(const IncludeRequest& request, shaderc_include_type type) const;

    const shaderc_compile_options& options_;
};

}  // namespace shaderkiln::libshaderc
