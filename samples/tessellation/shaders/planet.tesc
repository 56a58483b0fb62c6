#version 450

layout(vertices = 3) out;

layout(binding = 0) uniform Detail {
    vec3 eye;
    float level;
} detail;

layout(location = 0) in vec3 corner[];
layout(location = 0) out vec3 patchCorner[];

// Two faces see their common edge from opposite ends, and must still agree on its level.
float levelOf(vec3 from, vec3 to) {
    precise float level = detail.level / distance(detail.eye, (from + to) * 0.5);
    return level;
}

void main() {
    patchCorner[gl_InvocationID] = corner[gl_InvocationID];
    gl_TessLevelOuter[gl_InvocationID] = levelOf(corner[(gl_InvocationID + 1) % 3], corner[(gl_InvocationID + 2) % 3]);
    barrier();
    if (gl_InvocationID == 0) {
        gl_TessLevelInner[0] = (gl_TessLevelOuter[0] + gl_TessLevelOuter[1] + gl_TessLevelOuter[2]) / 3.0;
    }
}
