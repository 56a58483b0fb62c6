#version 450
#ifndef SLOT
#define SLOT 0
#endif
layout(location = SLOT) in vec4 position;
layout(location = 0) out vec4 shade;
layout(location = 1) out vec4 unread;
layout(location = 2) out vec4 spare;
layout(binding = 1) uniform sampler2D unused;
vec4 uncalled() { return position; }
vec4 larger(vec4 v) { if (v.x > 0) return v; return max(v, position); }
void main() { gl_Position = shade = unread = spare = larger(position * position) + larger(position + 1); }
