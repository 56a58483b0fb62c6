#version 310 es
layout(location = 0) out vec4 color;
#if UNDEFINED
#endif junk
void main() { color = vec4(1); }
