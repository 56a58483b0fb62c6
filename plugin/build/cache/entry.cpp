#include "plugin/build/cache/entry.hpp"

#include "plugin/base/encoding.hpp"

namespace shaderkiln {
namespace {

constexpr std::string_view magic = "kiln0001";
constexpr size_t headerSize = magic.size() + 2 * sizeof(Digest);

std::string header(Digest key, std::string_view payload) {
    return std::string(magic) + encode(key, Digest::of(payload));
}

}  // namespace

std::string sealEntry(Digest key, std::string_view payload) {
    std::string entry = header(key, payload);
    entry += payload;
    return entry;
}

std::optional<std::string> openEntry(Digest key, std::string_view entry) {
    if (entry.size() < headerSize) return std::nullopt;
    const std::string_view payload = entry.substr(headerSize);
    if (!entry.starts_with(header(key, payload))) return std::nullopt;
    return std::string(payload);
}

}  // namespace shaderkiln
