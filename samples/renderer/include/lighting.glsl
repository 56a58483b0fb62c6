#pragma once
#include "scene.glsl"

// How much of a light is seen past the spheres. A ray that only grazes one gives the soft edge.
float visibility(vec3 position, vec3 toLight) {
    float seen = 1.0;
    for (int index = 0; index < spheres.list.length(); ++index) {
        vec3 offset = spheres.list[index].centre - position;
        float along = dot(offset, toLight);
        if (along <= 0.0) continue;
        float gap = length(offset - along * toLight) - spheres.list[index].radius;
        seen *= smoothstep(-0.09, 0.09, gap / along);
    }
    return seen;
}

// How much of the sky is seen past them.
float openness(vec3 position, vec3 normal) {
    float open = 1.0;
    for (int index = 0; index < spheres.list.length(); ++index) {
        vec3 offset = spheres.list[index].centre - position;
        float size = spheres.list[index].radius / length(offset);
        open *= 1.0 - max(dot(normal, normalize(offset)), 0.0) * size * size;
    }
    return open;
}

// Lambert's diffuse term and Blinn's highlight.
vec3 reflected(vec3 colour, float gloss, vec3 normal, vec3 toLight, vec3 toEye) {
    float highlight = pow(max(dot(normal, normalize(toLight + toEye)), 0.0), gloss) * gloss / 100.0;
    return (colour + highlight) * max(dot(normal, toLight), 0.0);
}
