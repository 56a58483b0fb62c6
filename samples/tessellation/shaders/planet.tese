#version 450

layout(triangles, equal_spacing, ccw) in;

layout(location = 0) in vec3 patchCorner[];

// On an edge, two faces add the same two products in different order. That gives the same bits only while no product
// is fused with the sum, which is what `precise` forbids.
layout(location = 0) precise out vec3 surface;

float heightAt(vec3 direction) {
    vec3 waves = sin(5.0 * direction);
    return 0.8 + 0.1 * waves.x * waves.y * waves.z;
}

void main() {
    vec3 direction =
        normalize(gl_TessCoord.x * patchCorner[0] + gl_TessCoord.y * patchCorner[1] + gl_TessCoord.z * patchCorner[2]);
    surface = direction * heightAt(direction);
}
