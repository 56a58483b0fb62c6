#version 450
struct Light { vec3 color; float falloff[2]; };
layout(std140, binding = 1) uniform Frame { mat4 view; Light lights[2]; float grid[2][3]; } frame;
layout(std140, binding = 2) uniform Idle { vec4 unused; } idle[2];
layout(std140, binding = 3) buffer Data { uint count; Light spare[2]; Light rest[]; };
layout(binding = 4) uniform usampler2DArray maps[3];
uniform Light sun;
in vec3 position;
in vec2 unread;
out Block { vec4 shade; } block;
void main() {
    block.shade = frame.view * vec4(position, frame.lights[1].falloff[0] + frame.grid[1][1]);
    gl_Position = texture(maps[1], sun.color) + rest[count].color.x;
}
