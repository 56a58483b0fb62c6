#version 450

layout(location = 0) in vec2 position;
layout(location = 1) in vec3 colour;

layout(set = 0, binding = 0) uniform View {
    vec2 right;
    vec2 up;
} view;

layout(location = 0) out vec2 outPlace;
layout(location = 1) out vec3 outColour;
// Optimizing across stages removes these two: one is never read, and the other is always the same.
layout(location = 2) out float outDistance;
layout(location = 3) out float outRingCount;

void main() {
    outPlace = position;
    outColour = colour;
    outDistance = length(position);
    outRingCount = 3.0;
    gl_Position = vec4(position.x * view.right + position.y * view.up, 0.5, 1.0);
}
