#version 450
uniform vec4 tint;
layout(binding = 0) uniform atomic_uint counter;
layout(binding = 5) uniform Own { vec4 base; } own;
layout(location = 0) out vec4 color;
void main() { color = tint + own.base + atomicCounterIncrement(counter); }
