#version 450
#include "gamma.glsl"

layout(location = 0) in vec3 shade;
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(encodeGamma(shade), 1.0);
}
