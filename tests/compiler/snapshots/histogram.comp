#version 450
// Shared memory, atomics, barriers, an open array, and every kind of branch.
layout(local_size_x = 16) in;
layout(binding = 0) buffer Data { uint total; uint values[]; };
shared uint bins[4];

void main() {
    uint index = gl_LocalInvocationIndex;
    if (index < 4u) bins[index] = 0u;
    barrier();
    while (index < values.length() && values[index] != 0u) {
        switch (values[index] & 3u) {
            case 0u: atomicAdd(bins[0], 1u);
            case 1u: break;
            default: atomicMax(bins[index > 8u ? 2 : 3], index);
        }
        index += gl_WorkGroupSize.x;
    }
    barrier();
    atomicAdd(total, bins[0]);
}
