#version 450
layout(binding = 0) buffer B { float scale; } ssbo;
float scaled(float x) { return x * ssbo.scale; }
void split(float x, out vec2 parts) { parts = vec2(scaled(x), scaled(1.0)); }
