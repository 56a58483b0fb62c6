#version 450
#include <colour.glsl>

layout(set = 0, binding = 0) uniform sampler2D scene;
layout(push_constant) uniform Settings {
    float exposure;
} settings;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    vec3 exposed = texture(scene, uv).rgb * settings.exposure;
    colour = vec4(encodeGamma(exposed / (1.0 + luminance(exposed))), 1.0);
}
