#version 450
// Matrices, push constants, specialization, an output block, and what `precise` and `invariant` reach.
layout(constant_id = 3) const float scale = 2.0;
layout(push_constant) uniform Camera { layout(row_major) mat4x3 view; mat4 projection; };
layout(location = 0) in vec3 position;
layout(location = 0) out Surface { vec2 uv; flat int instance; } surface;
invariant gl_Position;

void main() {
    precise vec3 seen = view * vec4(position * scale, 1.0);
    gl_Position = projection * vec4(seen, 1.0);
    surface.uv.yx = position.xz;
    surface.instance = gl_InstanceIndex;
}
