#pragma once

float luminance(vec3 colour) {
    return dot(colour, vec3(0.2126, 0.7152, 0.0722));
}

vec3 encodeGamma(vec3 colour) {
    return pow(colour, vec3(1.0 / 2.2));
}
