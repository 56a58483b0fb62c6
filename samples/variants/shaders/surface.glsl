#version 450

#ifdef VERTEX_STAGE
#define VARYING out
#else
#define VARYING in
#endif

layout(location = 0) VARYING vec3 worldNormal;
#ifdef HAS_UV
layout(location = 1) VARYING vec2 coordinates;
#endif

layout(push_constant) uniform Draw {
    mat4 toClip;
    vec4 tint;
} draw;

#ifdef VERTEX_STAGE

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
#ifdef HAS_UV
layout(location = 2) in vec2 uv;
#endif

void main() {
    worldNormal = normal;
#ifdef HAS_UV
    coordinates = uv;
#endif
    gl_Position = draw.toClip * vec4(position, 1.0);
}

#else

#ifdef HAS_UV
layout(binding = 0) uniform sampler2D albedoMap;
#endif
#ifdef NORMAL_MAP
layout(binding = 1) uniform sampler2D normalMap;
#endif
#ifndef DEPTH_ONLY
layout(location = 0) out vec4 colour;
#endif

void main() {
    vec4 albedo = draw.tint;
#ifdef HAS_UV
    albedo *= texture(albedoMap, coordinates);
#endif
#ifndef BLENDED
    if (albedo.a < 0.5) discard;
#endif

#ifndef DEPTH_ONLY
    vec3 normal = worldNormal;
#ifdef NORMAL_MAP
    normal += texture(normalMap, coordinates).xyz * 2.0 - 1.0;
#endif
    colour = vec4(albedo.rgb * max(normalize(normal).y, 0.1), albedo.a);
#endif
}

#endif
