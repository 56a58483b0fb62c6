#include "compiler/base/format.hpp"
#include "plugin/base/system/files.hpp"
#include "tests/benchmark/corpus.hpp"

namespace shaderkiln::benchmark {
namespace {

constexpr int materialCount = 100;

constexpr std::string_view sceneHeader = R"(
struct Light { vec3 position; float radius; vec3 colour; };

layout(set = 0, binding = 0) uniform Scene {
    mat4 viewProjection;
    vec3 eye;
    float time;
    Light lights[16];
    uint lightCount;
} scene;

layout(push_constant) uniform Object { mat4 model; } object;
)";

constexpr std::string_view shadingHeader = R"(
#include "scene.glsl"

const float pi = 3.14159265;

float distribution(float cosine, float roughness) {
    float squared = roughness * roughness;
    float slope = cosine * cosine * (squared * squared - 1.0) + 1.0;
    return squared * squared / (pi * slope * slope);
}

vec3 fresnel(float cosine, vec3 head) {
    return mix(head, vec3(1.0), pow(1.0 - cosine, 5.0));
}

vec3 shade(Light light, vec3 position, vec3 normal, vec3 albedo, float roughness) {
    vec3 offset = light.position - position;
    if (length(offset) > light.radius) return vec3(0.0);
    vec3 toLight = normalize(offset);
    vec3 halfway = normalize(toLight + normalize(scene.eye - position));
    vec3 shine = distribution(max(dot(normal, halfway), 0.0), roughness) * fresnel(dot(halfway, toLight), vec3(0.04));
    return (albedo / pi + shine) * light.colour * max(dot(normal, toLight), 0.0) / dot(offset, offset);
}
)";

std::string vertexShader(int material) {
    std::string motion;
    for (int wave = 0; wave < material % 4; ++wave) {
        motion += formatText("    moved += normal * sin(moved.y * {}.5 + scene.time) * 0.0{};\n", material, wave + 1);
    }
    return formatText(R"(#version 450
#include <scene.glsl>

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out Surface {{ vec3 position; vec3 normal; vec2 uv; }} surface;

void main() {{
    vec3 moved = position;
{}    surface.position = (object.model * vec4(moved, 1.0)).xyz;
    surface.normal = mat3(object.model) * normal;
    surface.uv = uv * {}.25;
    gl_Position = scene.viewProjection * vec4(surface.position, 1.0);
}}
)",
                      motion, material);
}

std::string fragmentShader(int material) {
    std::string samplers;
    std::string layers;
    for (int layer = 0; layer <= material % 7; ++layer) {
        samplers += formatText("layout(set = 1, binding = {0}) uniform sampler2D layer{0};\n", layer);
        layers += formatText(
            "    vec4 texel{0} = texture(layer{0}, surface.uv * {1}.0);\n"
            "    albedo = mix(albedo, texel{0}.rgb, smoothstep(0.{2}, 1.0, texel{0}.a));\n",
            layer, layer + 1, material);
    }
    return formatText(R"(#version 450
#include <shading.glsl>

{}layout(location = 0) in Surface {{ vec3 position; vec3 normal; vec2 uv; }} surface;
layout(location = 0) out vec4 colour;

void main() {{
    vec3 albedo = vec3(0.5);
{}    vec3 total = albedo * 0.03;
    for (uint index = 0; index < scene.lightCount; ++index) {{
        total += shade(scene.lights[index], surface.position, normalize(surface.normal), albedo, 0.{});
    }}
    colour = vec4(total / (total + 1.0), 1.0);
}}
)",
                      samplers, layers, material + 1);
}

}  // namespace

void generateProject(const std::string& folder) {
    createFolders(folder + "/materials");
    writeFile(folder + "/scene.glsl", sceneHeader);
    writeFile(folder + "/shading.glsl", shadingHeader);
    for (int material = 0; material < materialCount; ++material) {
        writeFile(formatText("{}/materials/m{}.vert", folder, material), vertexShader(material));
        writeFile(formatText("{}/materials/m{}.frag", folder, material), fragmentShader(material));
    }
}

}  // namespace shaderkiln::benchmark
