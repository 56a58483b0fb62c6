#version 450
struct Inner { float x; vec3 y; float z; };
layout(binding = 0) uniform U { float a; vec3 b; float c; vec2 d, e; float f; Inner g; float h; dvec2 i; } ubo;
layout(binding = 1) buffer B { float a; vec3 b; float c; vec2 d; Inner e; float f; vec3 g[2]; float h; } ssbo;
layout(binding = 2) uniform P { float a[2]; float b; mat3 c; float d; layout(row_major) mat2x3 e; vec2 f; } padded;
layout(local_size_x = 64, local_size_z = 2) in;
void main() { ssbo.a = ubo.a + padded.b; }
