#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "plugin/build/cache/shared_store.hpp"

namespace shaderkiln {

struct CacheSettings {
    bool enabled = false;
    /// Empty if the user has no cache folder.
    std::string folder;
    uint64_t sizeLimit = uint64_t{1} << 30;
    std::optional<SharedCacheSettings> shared;

    /// Reads the `SHADERKILN_CACHE...` and `SHADERKILN_REMOTE...` variables. Throws `Failure` for a wrong value.
    static CacheSettings fromEnvironment();
};

/// "500M", "2GiB" or a number of bytes. The units are powers of 1024.
std::optional<uint64_t> parseSize(std::string_view text);

}  // namespace shaderkiln
