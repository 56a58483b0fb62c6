#version 450

layout(set = 0, binding = 0) uniform Camera {
    vec2 shift;
    float zoom;
} camera;

layout(location = 0) out vec2 corner;
layout(location = 1) flat out uint material;

void main() {
    corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    material = gl_InstanceIndex;
    gl_Position = vec4((corner + vec2(1.25 * gl_InstanceIndex, 0.0) + camera.shift) * camera.zoom, 0.5, 1.0);
}
