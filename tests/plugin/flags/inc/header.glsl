layout(location = 3) out vec4 included;
