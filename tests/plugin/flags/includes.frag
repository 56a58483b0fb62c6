#version 450
#extension GL_GOOGLE_include_directive : require
#include "header.glsl"
void main() {}
