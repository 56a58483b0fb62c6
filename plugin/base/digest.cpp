#include "plugin/base/digest.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "compiler/base/format.hpp"

namespace shaderkiln {

Digest Digest::of(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return {hash.high64, hash.low64};
}

std::string Digest::hex() const {
    return formatText("{:016x}{:016x}", high, low);
}

bool isDigestText(std::string_view text) {
    return text.size() == 32 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace shaderkiln
