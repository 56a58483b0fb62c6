#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "plugin/build/cache/cache_settings.hpp"
#include "plugin/build/cache/local_store.hpp"
#include "plugin/build/cache/shared_store.hpp"

/// Bytes by key, on this disk and on a server. What the bytes mean is the callers' business.
///
/// Many processes use one cache at once and may be killed, so an entry is a file with a checksum, and whatever is wrong
/// with it is a miss. libcurl lives in a helper program, since loading it takes longer than a typical compile.
namespace shaderkiln {

/// The local store in front of the shared one; either may be absent. Safe from any thread, and never fails a build.
class Cache {
public:
    explicit Cache(const CacheSettings& settings = {}, const HelperSettings& helpers = {});

    bool enabled() const { return local_ || shared_; }
    bool isShared() const { return shared_.has_value(); }

    template <typename Value>
    std::optional<Value> load(Digest key) {
        const std::optional<std::string> payload = loadBytes(key);
        return payload ? decode<Value>(*payload) : std::nullopt;
    }

    void store(Digest key, const auto& value) { storeBytes(key, encode(value)); }

    /// For notes that mean nothing on another machine. Null if there is no local store.
    const LocalStore* local() const { return local_ ? &*local_ : nullptr; }

    /// Call when the build is over. Returns what went wrong with the shared cache, if anything did.
    std::optional<std::string> finish();

private:
    std::optional<std::string> loadBytes(Digest key);
    void storeBytes(Digest key, std::string_view payload);

    std::optional<LocalStore> local_;
    std::optional<SharedStore> shared_;
    Digest outageKey_;
};

}  // namespace shaderkiln
