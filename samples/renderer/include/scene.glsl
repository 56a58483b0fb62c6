#pragma once

// The values of the permutation SHAPE.
#define SPHERE 0
#define FLOOR 1

const uint lightCount = 2;

struct Light {
    vec3 position;
    vec3 power;
};

struct Sphere {
    vec3 centre;
    float radius;
    vec3 colour;
    float gloss;
};

layout(set = 0, binding = 0) uniform Scene {
    vec3 eye;
    float zoom;
    vec3 target;
    float aspect;
    vec3 sky;
    Light lights[lightCount];
} scene;

layout(set = 0, binding = 1) readonly buffer Spheres {
    Sphere list[];
} spheres;

layout(push_constant) uniform Draw {
    uint sphere;
} draw;

// A perspective whose far plane is infinitely far.
vec4 project(vec3 position) {
    const float nearest = 0.1;
    vec3 ahead = normalize(scene.target - scene.eye);
    vec3 right = normalize(cross(ahead, vec3(0.0, 1.0, 0.0)));
    vec3 seen = (position - scene.eye) * mat3(right, cross(ahead, right), ahead);
    return vec4(seen.xy * vec2(scene.zoom / scene.aspect, scene.zoom), seen.z - nearest, seen.z);
}
