#version 450
layout(location = 0) in vec4 shade;
layout(location = 1) in vec4 unread;
layout(location = 5) in vec4 unwritten;
layout(location = 0) out vec4 color;
void main() {
    if (shade.a == 0) discard;
    color = shade;
#ifdef READ_UNWRITTEN
    color += unwritten;
#endif
}
