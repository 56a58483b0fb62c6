// Prints what a renderer would hand to Vulkan for one variant of the embedded program.

#include <cstdio>
#include <shaders/lit.hpp>

int main() {
    const shaders::Variant* variant = shaders::lit::findVariant({{"SHADOWS", "1"}, {"QUALITY", "HIGH"}});
    if (variant == nullptr) return 1;
    for (const shaders::Module& module : variant->modules) {
        std::printf("%s: stage 0x%x, %zu bytes of SPIR-V\n", module.source, module.stage, module.codeSize);
    }

    constexpr shaders::Binding lights = shaders::lit::bindings::lights;
    std::printf("lights: set %u, binding %u, %zu bytes\n", lights.set, lights.binding,
                sizeof(shaders::lit::blocks::lights));
}
