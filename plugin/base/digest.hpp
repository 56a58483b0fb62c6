#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace shaderkiln {

/// An XXH3-128 hash.
struct Digest {
    uint64_t high = 0;
    uint64_t low = 0;

    static Digest of(std::string_view bytes);

    /// What `xxh128sum` prints.
    std::string hex() const;
    auto operator<=>(const Digest&) const = default;
};

/// Whether `Digest::hex` could have returned `text`.
bool isDigestText(std::string_view text);

}  // namespace shaderkiln
