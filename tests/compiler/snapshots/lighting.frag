#version 450
// Blocks, textures, a loop and a call with an out parameter.
struct Light { vec3 direction; float strength; };
layout(set = 0, binding = 0) uniform Scene { Light lights[2]; int count; } scene;
layout(set = 1, binding = 0) uniform sampler2D albedo;
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;

void shade(Light light, inout float sum) { sum += max(dot(normal, light.direction), 0.0) * light.strength; }

void main() {
    vec4 texel = texture(albedo, uv);
    if (texel.a < 0.5) discard;
    float sum = 0.0;
    for (int i = 0; i < scene.count; ++i) shade(scene.lights[i], sum);
    color = vec4(texel.rgb * sum, 1.0);
}
