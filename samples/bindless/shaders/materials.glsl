#extension GL_EXT_nonuniform_qualifier : require

struct Material {
    vec4 tint;
    uint pattern;
    float brightness;
};

layout(set = 0, binding = 1) readonly buffer Materials {
    Material list[];
} materials;

layout(set = 0, binding = 2) uniform sampler2D patterns[];
