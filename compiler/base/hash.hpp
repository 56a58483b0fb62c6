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

}  // namespace shaderkiln
