#version 450
#include <camera.glsl>

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    vec4 point = camera.inverseViewProjection * vec4(uv * 2.0 - 1.0, 1.0, 1.0);
    float height = normalize(point.xyz / point.w - camera.position).y;
    colour = vec4(mix(vec3(0.8, 0.85, 0.9), vec3(0.1, 0.3, 0.8), smoothstep(0.0, 0.6, height)), 1.0);
}
