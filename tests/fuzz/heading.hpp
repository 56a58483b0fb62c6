#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "compiler/context/options.hpp"

namespace shaderkiln::fuzz {

/// An input may start with a line such as "//- frag vulkan1.2 -O", which says how to compile it. It is no part of the
/// source, where `#version 300 es` must come first.
inline constexpr std::string_view headingMark = "//- ";

inline constexpr auto headingTargets =
    std::to_array<std::string_view>({"vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3", "opengl", "glsl"});
inline constexpr auto headingOptions = std::to_array<std::string_view>({"-O", "-g", "auto-map", "invert-y"});

/// With its line end; empty if the input has none.
inline std::string_view headingOf(std::string_view input) {
    return input.starts_with(headingMark) ? input.substr(0, input.find('\n') + 1) : "";
}

inline std::string_view stageWordIn(std::string_view heading) {
    const std::string_view words = heading.substr(std::min(heading.size(), headingMark.size()));
    return words.substr(0, words.find_first_of(" \n"));
}

inline CompileOptions optionsIn(std::string_view heading) {
    const auto says = [&](std::string_view word) { return heading.find(word) != std::string_view::npos; };
    CompileOptions options{.target = Target::forVulkan(3)};
    for (uint8_t minor = 0; minor < 3; ++minor) {
        if (says(headingTargets[minor])) options.target = Target::forVulkan(minor);
    }
    if (says("opengl") || says("glsl")) options.target = {says("glsl") ? Api::Glsl : Api::OpenGl};
    if (says("-O")) options.optimizer = {.level = Optimization::Performance, .checksInvariants = true};
    options.debugInfo.lines = says("-g");
    options.debugInfo.nonSemantic = says("-g") && options.target.isVulkan();
    options.autoMapBindings = options.autoMapLocations = says("auto-map");
    options.invertY = says("invert-y");
    return options;
}

}  // namespace shaderkiln::fuzz
