// Picks variants as a renderer would for its meshes, and prints what each one needs.

#include <cstdio>
#include <shaders/surface.hpp>

namespace {

std::string_view definedIf(bool condition) {
    return condition ? "1" : shaders::Define::undefined;
}

void choose(const char* purpose, std::string_view pass, bool hasUv, bool hasNormalMap) {
    const shaders::Variant* variant =
        shaders::surface::findVariant(pass, {{"HAS_UV", definedIf(hasUv)}, {"NORMAL_MAP", definedIf(hasNormalMap)}});
    if (variant == nullptr) {
        std::printf("%s: not built\n", purpose);
        return;
    }
    std::printf("%s: %zu vertex inputs", purpose, variant->vertexInputs.size());
    for (const shaders::Binding& binding : variant->bindings)
        std::printf(", %s at binding %u", binding.name, binding.binding);
    std::printf("\n");
}

}  // namespace

int main() {
    std::printf("%zu variants\n", shaders::surface::variants.size());
    choose("a plain wall", "opaque", false, false);
    choose("frosted glass", "blended", true, true);
    choose("the shadow of a leaf", "depth", true, false);
    choose("a normal map without UVs", "opaque", false, true);
}
