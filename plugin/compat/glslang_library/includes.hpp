#pragma once

#include <glslang/Public/ShaderLang.h>

#include <vector>

#include "plugin/compat/callback_files.hpp"

namespace shaderkiln::libglslang {

using Includer = glslang::TShader::Includer;

/// What an includer has answered for one source, in order. The includer is gone by the time that a program links, and
/// may have a state, so a second reading gets the answers of the first.
struct IncludeAnswer {
    std::string name;
    IncludedFile file;
};

class Includes final : public CallbackFiles {
public:
    /// For the next source: repeats `answers`, and then adds those of `includer`, which may be null.
    void serve(std::vector<IncludeAnswer>& answers, Includer* includer);

    std::optional<IncludedFile> resolve(const IncludeRequest& request) override;

private:
    IncludedFile ask(const IncludeRequest& request, bool isLocal) override;

    std::vector<IncludeAnswer>* answers_ = nullptr;
    size_t next_ = 0;
    Includer* includer_ = nullptr;
};

}  // namespace shaderkiln::libglslang
