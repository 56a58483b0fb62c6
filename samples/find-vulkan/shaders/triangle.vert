#version 450

layout(location = 0) out vec3 shade;

const vec2 corners[] = {vec2(0.0, -0.6), vec2(0.6, 0.5), vec2(-0.6, 0.5)};

void main() {
    shade = mat3(1.0)[gl_VertexIndex];
    gl_Position = vec4(corners[gl_VertexIndex], 0.0, 1.0);
}
