#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <string_view>

#include "compiler/lang/target.hpp"

namespace shaderkiln {

inline bool isEsVersion(int number) {
    return std::ranges::count(std::array{100, 300, 310, 320}, number) != 0;
}

inline bool isDesktopVersion(int number) {
    return std::ranges::count(std::array{110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460}, number) != 0;
}

/// Nothing unless GLSL has that version, with that profile if one is stated.
inline std::optional<LanguageVersion> languageVersionOf(int number, Profile stated) {
    constexpr int firstWithProfiles = 150;
    if (!isEsVersion(number) && !isDesktopVersion(number)) return std::nullopt;
    const Profile usual = isEsVersion(number)           ? Profile::Es
                          : number >= firstWithProfiles ? Profile::Core
                                                        : Profile::None;
    if (stated == Profile::None || stated == usual) return LanguageVersion{number, usual};
    if (stated == Profile::Compatibility && usual == Profile::Core) return LanguageVersion{number, stated};
    return std::nullopt;
}

/// `None` for the empty word.
inline std::optional<Profile> profileNamed(std::string_view word) {
    if (word.empty()) return Profile::None;
    if (word == "es") return Profile::Es;
    if (word == "core") return Profile::Core;
    if (word == "compatibility") return Profile::Compatibility;
    return std::nullopt;
}

/// "450", "310es" or "460core".
inline std::optional<LanguageVersion> languageVersionNamed(std::string_view text) {
    int number = 0;
    const char* end = text.data() + text.size();
    const std::optional<Profile> profile = profileNamed({std::from_chars(text.data(), end, number).ptr, end});
    return profile ? languageVersionOf(number, *profile) : std::nullopt;
}

}  // namespace shaderkiln
