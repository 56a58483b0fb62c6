#pragma once

#include <shaderc/shaderc.h>

#include "compiler/preprocess/token_cache_pool.hpp"
#include "plugin/compat/shaderc/defaults.hpp"

/// What stands behind the handles of the C interface.

struct shaderc_compiler {
    shaderkiln::TokenCachePool tokenCaches;
};

struct shaderc_compile_options {
    shaderkiln::CompileOptions compile = shaderkiln::shadercDefaults();
    std::map<std::string, size_t>
        placesOfMacros;  ///< In `compile`, so that a later definition replaces an earlier one.

    // These are judged when a compilation starts, since a setter cannot fail.
    shaderc_source_language language = shaderc_source_language_glsl;
    shaderc_target_env environment = shaderc_target_env_default;
    uint32_t environmentVersion = 0;
    std::optional<uint32_t> spirvVersion;
    std::optional<std::pair<int, shaderc_profile>> forcedVersion;
    bool lacksASetting = false;  ///< Memory ran out in a setter.

    shaderc_include_resolve_fn resolveInclude = nullptr;
    shaderc_include_result_release_fn releaseInclude = nullptr;
    void* includeData = nullptr;
};

struct shaderc_compilation_result {
    shaderc_compilation_status status = shaderc_compilation_status_success;
    /// The output is a module or a text.
    std::vector<uint32_t> module;
    std::string text;
    std::string messages;
    /// Stands in for `messages` where there may be no memory for them.
    const char* emergency = nullptr;
    size_t warnings = 0;
    size_t errors = 0;
};
