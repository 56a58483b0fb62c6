#version 450
#include "materials.glsl"

layout(push_constant) uniform Backdrop {
    uint material;
} backdrop;

layout(location = 0) out vec4 pixel;

void main() {
    Material material = materials.list[backdrop.material];
    pixel = material.tint * material.brightness;
}
