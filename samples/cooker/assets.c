#include "assets.h"

const Asset assets[] = {
    {"engine/fog.glsl",
     "layout(push_constant) uniform Fog { vec3 colour; float density; } fog;\n"
     "vec3 applyFog(vec3 colour, float depth) { return mix(fog.colour, colour, exp(-fog.density * depth)); }\n"},
    {"sprites/sprite.vert",
     "#version 450\n"
     "layout(location = 0) in vec4 corner;\n"
     "layout(location = 0) out vec2 uv;\n"
     "void main() {\n"
     "    uv = corner.zw;\n"
     "    gl_Position = vec4(corner.xy, 0.5, 1.0);\n"
     "}\n"},
    {"sprites/sprite.frag",
     "#version 450\n"
     "#include \"fog.glsl\"\n"
     "layout(binding = 0) uniform sampler2D atlas;\n"
     "layout(location = 0) in vec2 uv;\n"
     "layout(location = 0) out vec4 colour;\n"
     "void main() {\n"
     "    colour = texture(atlas, uv);\n"
     "#if FOG\n"
     "    colour.rgb = applyFog(colour.rgb, gl_FragCoord.z);\n"
     "#endif\n"
     "}\n"},
    {"sprites/readme.txt", "No shader, so the plugin does not import it.\n"},
};

const size_t asset_count = sizeof assets / sizeof assets[0];
