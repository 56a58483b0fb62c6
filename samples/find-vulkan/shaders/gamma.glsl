vec3 encodeGamma(vec3 colour) {
    return pow(colour, vec3(1.0 / 2.2));
}
