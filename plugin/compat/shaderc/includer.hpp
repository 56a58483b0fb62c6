#pragma once

#include "plugin/compat/callback_files.hpp"
#include "plugin/compat/shaderc/handles.hpp"

namespace shaderkiln::libshaderc {

class Includer final : public CallbackFiles {
public:
    /// `compiler` may be null.
    Includer(shaderc_compiler* compiler, const shaderc_compile_options& options)
        : compiler_(compiler), options_(options) {}

    TokenCachePool* tokenCaches() override { return compiler_ ? &compiler_->tokenCaches : nullptr; }

private:
    IncludedFile ask(const IncludeRequest& request, bool isLocal) override;

    shaderc_compiler* compiler_;
    const shaderc_compile_options& options_;
};

}  // namespace shaderkiln::libshaderc
