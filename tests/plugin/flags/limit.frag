#version 450
layout(location = gl_MaxDrawBuffers) in vec4 limit;
void main() {}
