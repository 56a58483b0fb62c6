#version 450
#extension GL_none_such : warn
void main() {}
