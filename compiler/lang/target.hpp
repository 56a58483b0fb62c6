#pragma once

#include <compare>
#include <cstdint>
#include <optional>

namespace shaderkiln {

/// Whose rules a shader follows.
enum class Api : uint8_t {
    Glsl,    ///< OpenGL, OpenGL ES or WebGL, given as source: checked only, no SPIR-V.
    OpenGl,  ///< OpenGL through GL_ARB_gl_spirv.
    Vulkan,
};

/// A version of Vulkan or SPIR-V. Every one so far is 1.x.
struct MinorVersion {
    uint8_t minor = 0;

    auto operator<=>(const MinorVersion&) const = default;
};

struct Target {
    static constexpr MinorVersion newestVulkan{4};
    static constexpr MinorVersion newestSpirv{6};

    Api api = Api::Vulkan;
    MinorVersion vulkan;
    MinorVersion spirv;

    /// Vulkan 1.`minor` with the newest SPIR-V that it guarantees.
    static constexpr Target forVulkan(uint8_t minor) {
        const uint8_t spirvMinor = minor == 0 ? 0 : minor == 1 ? 3 : minor == 2 ? 5 : 6;
        return {Api::Vulkan, {minor}, {spirvMinor}};
    }

    /// A version of SPIR-V as a module's header has it, and back.
    static constexpr uint32_t wordOfSpirv(MinorVersion version) { return 0x10000U | uint32_t{version.minor} << 8U; }
    static constexpr std::optional<MinorVersion> spirvOfWord(uint32_t word) {
        const MinorVersion version{static_cast<uint8_t>(word >> 8U)};
        return word == wordOfSpirv(version) && version <= newestSpirv ? std::optional(version) : std::nullopt;
    }

    constexpr bool isVulkan() const { return api == Api::Vulkan; }
    constexpr bool isSpirv() const { return api != Api::Glsl; }
    constexpr bool hasSpirv(uint8_t minor) const { return spirv.minor >= minor; }
    bool operator==(const Target&) const = default;
};

enum class Profile : uint8_t { None, Core, Compatibility, Es };

/// What `#version` states.
struct LanguageVersion {
    int number = 100;
    Profile profile = Profile::Es;

    constexpr bool isEs() const { return profile == Profile::Es; }
    bool operator==(const LanguageVersion&) const = default;
};

}  // namespace shaderkiln
