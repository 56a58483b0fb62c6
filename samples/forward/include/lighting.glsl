#pragma once

struct Light {
    vec3 position;
    float radius;
    vec3 colour;
};

layout(set = 0, binding = 1) uniform Lights {
    Light list[MAX_LIGHTS];
    uint count;
} lights;

float attenuation(Light light, vec3 position) {
    float reach = clamp(1.0 - distance(light.position, position) / light.radius, 0.0, 1.0);
    return reach * reach;
}

float highlight(vec3 normal, vec3 toLight, vec3 toEye) {
    return pow(max(dot(normal, normalize(toLight + toEye)), 0.0), 64.0);
}
