#pragma once

#include <shaderkiln/plugin.h>

#include <atomic>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "plugin/api/plugin/result.hpp"
#include "plugin/build/build_program.hpp"

/// Safe from any thread. Nothing but a lack of memory makes it throw: every other trouble becomes a diagnostic.
struct ShaderkilnSession {
public:
    explicit ShaderkilnSession(const ShaderkilnSessionOptions& options);

    /// `entry` and `files` may be null.
    std::unique_ptr<shaderkiln::Result> cook(const ShaderkilnRecipe& recipe, const char* entry,
                                             const ShaderkilnFiles* files);
    std::unique_ptr<shaderkiln::Result> pack(std::span<const ShaderkilnFolder> programs);

private:
    void cookInto(shaderkiln::Result& result, const shaderkiln::Recipe& recipe, shaderkiln::SourceFiles& files);

    std::optional<shaderkiln::Services> services_;
    /// Why there are no services. Each cook reports it, since opening a session has no way to.
    std::string problem_;
    std::atomic<bool> warnedOfCache_ = false;
};
