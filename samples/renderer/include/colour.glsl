#pragma once

// Rec. 709's weights in 256ths, so that a processor can repeat the sum exactly.
const uvec3 lumaWeights = uvec3(54, 183, 19);

uint luma(uvec3 colour) {
    uvec3 weighted = colour * lumaWeights;
    return (weighted.r + weighted.g + weighted.b) >> 8;
}

vec3 toneMap(vec3 radiance) {
    return 1.0 - exp(-radiance);
}
