#version 450
uniform vec4 tint;
uniform float weights[3];
uniform sampler2D maps[2];
uniform sampler2D last;
in vec2 uv;
out vec4 color;
void main() { color = tint * weights[1] * texture(maps[1], uv) * texture(last, uv); }
