#version 450
#include <camera.glsl>

layout(push_constant) uniform Object {
    mat4 model;
} object;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(location = 0) out vec3 worldPosition;
layout(location = 1) out vec3 worldNormal;
layout(location = 2) out vec2 surfaceUv;

void main() {
    worldPosition = (object.model * vec4(position, 1.0)).xyz;
    worldNormal = mat3(object.model) * normal;
    surfaceUv = uv;
    gl_Position = camera.viewProjection * vec4(worldPosition, 1.0);
}
