#pragma once

#include <cstdint>
#include <string_view>

namespace shaderkiln {

/// FNV-1a. Identifiers are short, and the table of built-in words is laid out with this at build time.
constexpr uint32_t hashName(std::string_view text) {
    uint32_t hash = 2166136261U;
    for (const char character : text) hash = (hash ^ static_cast<unsigned char>(character)) * 16777619U;
    return hash;
}

/// Fibonacci hashing. The high half is taken, since floats often differ in their high bits only.
class WordHash {
public:
    void add(uint32_t word) { state_ = ((state_ >> 32U ^ state_) + word) * 0x9E3779B97F4A7C15U; }
    uint32_t value() const { return static_cast<uint32_t>(state_ >> 32U); }

private:
    uint64_t state_ = 0;
};

}  // namespace shaderkiln
