#pragma once

layout(set = 0, binding = 0) uniform Camera {
    mat4 viewProjection;
    mat4 inverseViewProjection;
    vec3 position;
} camera;
