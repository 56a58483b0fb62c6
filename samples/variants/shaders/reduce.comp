#version 450
#ifdef USE_SUBGROUPS
#extension GL_KHR_shader_subgroup_arithmetic : require
#endif

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Terms { uint terms[]; };
layout(binding = 1) buffer Result { uint total; };

void main() {
    uint term = gl_GlobalInvocationID.x < terms.length() ? terms[gl_GlobalInvocationID.x] : 0;
#ifdef USE_SUBGROUPS
    term = subgroupAdd(term);
    if (!subgroupElect()) return;
#endif
    atomicAdd(total, term);
}
