#version 460
#extension GL_EXT_ray_query : require
uniform sampler2D unused, both, ruledOut;
uniform texture2D tex;
layout(set = 1) uniform texture2D second[2];
layout(binding = 2) uniform texture2D stated;
uniform sampler smp;
layout(r32f) uniform image2D img;
uniform accelerationStructureEXT scene;
uniform U { vec2 uv; } ubo;
buffer B { vec4 value; } ssbo;
readonly buffer R { vec4 value; } input_;
layout(location = 0) out vec4 color;
vec4 read(texture2D t, sampler s) { return texture(sampler2D(t, s), ubo.uv); }
void main() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 0, 0, vec3(0), 0, vec3(1), 1);
    color = read(tex, smp) + texture(both, ubo.uv) + texture(sampler2D(second[1], smp), ubo.uv);
    color += imageLoad(img, ivec2(0)) + ssbo.value + input_.value;
    if (false) color = texture(ruledOut, ubo.uv);
}
