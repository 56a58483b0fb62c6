#include "plugin/build/cache/action_result.hpp"

#include <cstdint>

namespace shaderkiln {
namespace {

// `ActionResult` has fields of only these two wire types.
constexpr uint64_t varintType = 0;
constexpr uint64_t lengthDelimitedType = 2;
constexpr uint64_t stdoutRawTag = 5 << 3 | lengthDelimitedType;

void appendVarint(std::string& message, uint64_t value) {
    for (; value >= 0x80; value >>= 7) message += static_cast<char>(value | 0x80);
    message += static_cast<char>(value);
}

std::optional<uint64_t> takeVarint(std::string_view& message) {
    uint64_t value = 0;
    for (int shift = 0; shift < 64 && !message.empty(); shift += 7) {
        const auto byte = static_cast<uint8_t>(message.front());
        message.remove_prefix(1);
        value |= uint64_t{byte & 0x7FU} << shift;
        if (byte < 0x80) return value;
    }
    return std::nullopt;
}

}  // namespace

std::string wrapInActionResult(std::string_view entry) {
    std::string message;
    appendVarint(message, stdoutRawTag);
    appendVarint(message, entry.size());
    return message.append(entry);
}

std::optional<std::string> unwrapActionResult(std::string_view message) {
    while (const std::optional<uint64_t> tag = takeVarint(message)) {
        const std::optional<uint64_t> value = takeVarint(message);
        if (!value) break;
        if ((*tag & 7) == varintType) continue;
        if ((*tag & 7) != lengthDelimitedType || *value > message.size()) break;
        if (*tag == stdoutRawTag) return std::string(message.substr(0, *value));
        message.remove_prefix(*value);
    }
    return std::nullopt;
}

}  // namespace shaderkiln
