#include "depscan/shader_name.hpp"

#include "compiler/base/paths.hpp"

namespace shaderkiln {

std::optional<ShaderName> parseShaderName(std::string_view path) {
    std::string_view name = fileNameOf(path);
    if (extensionOf(name) == "glsl") name = withoutExtension(name);
    const std::string extension = extensionOf(name);
    const std::optional<Stage> stage = stageNamed(extension);
    if (!stage || suffixOf(*stage) != extension) return std::nullopt;
    return ShaderName{std::string(withoutExtension(name)), *stage};
}

}  // namespace shaderkiln
