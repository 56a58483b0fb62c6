#pragma once

#include "compiler/base/file_system.hpp"
#include "plugin/compat/shaderc/handles.hpp"

namespace shaderkiln::libshaderc {

/// Serves `#include` through the caller's callbacks.
class Includer final : public FileSystem {
public:
    /// `compiler` may be null.
    Includer(shaderc_compiler* compiler, const shaderc_compile_options& options)
        : compiler_(compiler), options_(options) {}

    FileContent read(const std::string& /*path*/) override { return {}; }
    std::optional<IncludedFile> resolve(const IncludeRequest& request) override;
    TokenCachePool* tokenCaches() override { return compiler_ ? &compiler_->tokenCaches : nullptr; }

private:
    IncludedFile ask(const IncludeRequest& request, shaderc_include_type type) const;

    shaderc_compiler* compiler_;
    const shaderc_compile_options& options_;
};

}  // namespace shaderkiln::libshaderc
