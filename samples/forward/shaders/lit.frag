#version 450
#include <camera.glsl>
#include <lighting.glsl>

#define LOW 0
#define HIGH 1

layout(constant_id = 0) const float ambient = 0.03;

layout(set = 1, binding = 0) uniform sampler2D albedo;
#if SHADOWS
layout(set = 0, binding = 2) uniform samplerCubeShadow shadowMaps[MAX_LIGHTS];
#endif

layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec3 worldNormal;
layout(location = 2) in vec2 surfaceUv;

layout(location = 0) out vec4 colour;

void main() {
    vec3 surface = texture(albedo, surfaceUv).rgb;
    vec3 normal = normalize(worldNormal);
    vec3 total = surface * ambient;
    for (uint index = 0; index < lights.count; ++index) {
        Light light = lights.list[index];
        vec3 offset = light.position - worldPosition;
        vec3 toLight = normalize(offset);
        vec3 reflected = surface * max(dot(normal, toLight), 0.0);
#if QUALITY == HIGH
        reflected += highlight(normal, toLight, normalize(camera.position - worldPosition));
#endif
#if SHADOWS
        reflected *= texture(shadowMaps[index], vec4(-offset, length(offset) / light.radius));
#endif
        total += reflected * light.colour * attenuation(light, worldPosition);
    }
    colour = vec4(total, 1.0);
}
