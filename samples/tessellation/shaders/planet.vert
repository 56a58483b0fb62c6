#version 450

layout(location = 0) out vec3 corner;

// An octahedron needs no buffer: each face has one corner on each axis, and the bits of its number are their signs.
void main() {
    int face = gl_VertexID / 3;
    vec3 signs = 1.0 - 2.0 * vec3((ivec3(face) >> ivec3(0, 1, 2)) & 1);
    // A mirrored face takes its corners backwards, so that all of them wind the same way.
    int axis = signs.x * signs.y * signs.z > 0.0 ? gl_VertexID % 3 : 2 - gl_VertexID % 3;

    const mat3 tilt = mat3(0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6);
    corner = tilt[axis] * signs[axis];
}
