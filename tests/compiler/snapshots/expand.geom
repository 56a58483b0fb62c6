#version 450
// Arrayed inputs, a redeclared built-in block, and transform feedback.
layout(lines) in;
layout(line_strip, max_vertices = 2) out;
out gl_PerVertex { vec4 gl_Position; };
layout(location = 0) in float widths[];
layout(location = 0, xfb_buffer = 1, xfb_offset = 4) out float width;

void main() {
    for (int i = 0; i < gl_in.length(); ++i) {
        gl_Position = gl_in[i].gl_Position;
        width = widths[i];
        EmitVertex();
    }
}
