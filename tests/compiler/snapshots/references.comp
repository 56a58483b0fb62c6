#version 460
// Buffer references, scalar layout, and small and wide types.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(buffer_reference) buffer Node;
layout(buffer_reference, scalar, buffer_reference_align = 8) buffer Node { Node next; f16vec3 weight; uint8_t tag; };
layout(push_constant) uniform Arguments { Node first; };

void main() {
    for (Node node = first; uint64_t(node) != 0; node = node.next) node.weight *= float16_t(node.tag);
}
