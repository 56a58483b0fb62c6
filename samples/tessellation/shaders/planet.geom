#version 450

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

layout(location = 0) in vec3 surface[];

layout(xfb_buffer = 0, xfb_stride = 24) out;
layout(location = 0, xfb_offset = 0) out vec3 position;
layout(location = 1, xfb_offset = 12) out vec3 normal;

void main() {
    vec3 facing = normalize(cross(surface[1] - surface[0], surface[2] - surface[0]));
    for (int index = 0; index < 3; ++index) {
        position = surface[index];
        normal = facing;
        gl_Position = vec4(surface[index].xy, -surface[index].z, 1.0);
        EmitVertex();
    }
}
