#version 450
#include <colour.glsl>

const uint binCount = 64;

layout(local_size_x = binCount) in;

layout(set = 0, binding = 0) readonly buffer Picture {
    uint pixels[];
} picture;

layout(set = 0, binding = 1) buffer Histogram {
    uint bins[binCount];
} histogram;

shared uint groupBins[binCount];

// A workgroup counts its share of the pixels by brightness, and then adds to the whole once for each bin.
void main() {
    uint bin = gl_LocalInvocationIndex;
    groupBins[bin] = 0;
    barrier();

    uint stride = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    for (uint index = gl_GlobalInvocationID.x; index < picture.pixels.length(); index += stride) {
        uvec3 colour = (uvec3(picture.pixels[index]) >> uvec3(0, 8, 16)) & 0xFFu;
        atomicAdd(groupBins[luma(colour) * binCount / 256], 1);
    }
    barrier();

    atomicAdd(histogram.bins[bin], groupBins[bin]);
}
