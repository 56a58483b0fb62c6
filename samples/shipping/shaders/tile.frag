#version 450

layout(location = 0) in vec2 place;
layout(location = 1) in vec3 colour;
layout(location = 3) in float ringCount;

// OpenGL has no separate samplers, so the translation combines these.
layout(set = 0, binding = 3) uniform texture2D pattern;
layout(set = 0, binding = 5) uniform sampler nearest;

layout(push_constant) uniform Look {
    float gain;
} look;

layout(location = 0) out vec4 result;

void main() {
    vec3 shade = colour * texture(sampler2D(pattern, nearest), place + 1.0).rgb;
#ifdef RINGS
    shade *= 0.75 + 0.25 * cos(6.2832 * ringCount * length(place));
#endif
    result = vec4(shade * look.gain, 1.0);
}
