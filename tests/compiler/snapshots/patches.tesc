#version 450
// Outputs for each vertex and for the patch.
layout(vertices = 3) out;
layout(location = 0) patch out float detail;

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    barrier();
    detail = distance(gl_out[0].gl_Position, gl_out[1].gl_Position);
    gl_TessLevelInner[0] = detail;
}
