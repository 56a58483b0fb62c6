#version 450
#include <scene.glsl>

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;

layout(location = 0) out vec3 worldPosition;
layout(location = 1) out vec3 worldNormal;

void main() {
#if SHAPE == SPHERE
    worldPosition = spheres.list[draw.sphere].centre + position * spheres.list[draw.sphere].radius;
#else
    worldPosition = position;
#endif
    worldNormal = normal;
    gl_Position = project(worldPosition);
}
