#include "plugin/model/output_files.hpp"

#include <algorithm>
#include <array>

#include "compiler/base/paths.hpp"
#include "plugin/base/text.hpp"

namespace shaderkiln {
namespace {

constexpr std::string_view debugEnding = ".debug.spv";
constexpr auto hashedEndings = std::to_array<std::string_view>(
    {".spv", ".json", debugEnding, ".essl", ".glsl", ".hlsl", ".metal", ".dxbc", ".dxil", ".metallib"});

}  // namespace

std::string hashedName(Digest content, std::string_view extension) {
    return formatText("{}.{}", content.hex(), extension);
}

std::string debugNameFor(std::string_view strippedName) {
    return formatText("{}{}", withoutExtension(strippedName), debugEnding);
}

bool isDebugName(std::string_view name) {
    return name.ends_with(debugEnding) && isHashedName(name);
}

bool isHashedName(std::string_view name) {
    const std::string_view hash = name.substr(0, name.find('.'));
    return isDigestText(hash) && std::ranges::count(hashedEndings, name.substr(hash.size())) != 0;
}

bool isProgramName(std::string_view name) {
    return std::ranges::none_of(split(name, '/'), [](std::string_view part) {
        return part.empty() || part == "." || part == ".." || part.find_first_of("\\:\"\r\n") != std::string_view::npos;
    });
}

bool isOutputName(std::string_view name) {
    if (name == manifestName || isHashedName(name)) return true;
    if (name.starts_with(flatPrefix)) name.remove_prefix(flatPrefix.size());
    return name.ends_with(".spv") && fileNameOf(name) == name && !isAbsolutePath(name);
}

}  // namespace shaderkiln
