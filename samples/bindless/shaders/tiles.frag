#version 450
#include "materials.glsl"

layout(location = 0) in vec2 corner;
layout(location = 1) flat in uint index;

layout(location = 0) out vec4 pixel;

void main() {
    Material material = materials.list[index];
    float shade = 1.0 - 0.5 * corner.y;
    pixel = texture(patterns[nonuniformEXT(material.pattern)], corner) * material.tint * material.brightness * shade;
}
