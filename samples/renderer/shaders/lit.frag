#version 450
#include <colour.glsl>
#include <lighting.glsl>

layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec3 worldNormal;

layout(location = 0) out vec4 pixel;

// Its edges are blurred over a pixel, or the distance would flicker.
float chequer(vec2 place) {
    vec2 wave = 1.0 - 2.0 * abs(mod(place + 0.5, 2.0) - 1.0);
    vec2 side = clamp(wave / fwidth(place), -1.0, 1.0);
    return 0.5 + 0.5 * side.x * side.y;
}

void main() {
#if SHAPE == SPHERE
    vec3 colour = spheres.list[draw.sphere].colour;
    float gloss = spheres.list[draw.sphere].gloss;
#else
    vec3 colour = vec3(mix(0.25, 0.55, chequer(worldPosition.xz)));
    float gloss = 4.0;
#endif
    vec3 normal = normalize(worldNormal);
    vec3 toEye = normalize(scene.eye - worldPosition);

    vec3 radiance = colour * scene.sky * (2.5 + normal.y);
#if SHADOWS
    radiance *= openness(worldPosition, normal);
#endif
    for (uint index = 0; index < lightCount; ++index) {
        vec3 offset = scene.lights[index].position - worldPosition;
        vec3 toLight = normalize(offset);
        vec3 arriving = scene.lights[index].power / dot(offset, offset);
#if SHADOWS
        arriving *= visibility(worldPosition, toLight);
#endif
        radiance += arriving * reflected(colour, gloss, normal, toLight, toEye);
    }

    float haze = smoothstep(4.0, 16.0, length(worldPosition.xz));
    pixel = vec4(mix(toneMap(radiance), scene.sky, haze), 1.0);
}
