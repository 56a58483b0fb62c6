#version 450

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;

layout(location = 0) out vec4 colour;

void main() {
    vec3 ground = mix(vec3(0.1, 0.3, 0.7), vec3(0.5, 0.7, 0.3), step(0.8, length(position)));
    colour = vec4(ground * (0.2 + 0.8 * max(dot(normal, vec3(0.0, 0.6, 0.8)), 0.0)), 1.0);
}
