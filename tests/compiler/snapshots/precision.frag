#version 310 es
// How precision spreads through an expression, and what is folded.
precision mediump float;
layout(location = 0) in lowp vec3 tint;
layout(location = 1) in highp float depth;
layout(location = 0) out vec4 color;
const vec2 range = vec2(1.0, 3.0) * 2.0;

void main() {
    float fog = smoothstep(range.x, range.y, depth);
    color = vec4(mix(tint * 0.5, vec3(range.yxx), fog), 1.0);
}
