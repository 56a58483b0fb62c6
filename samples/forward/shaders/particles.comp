#version 450

layout(local_size_x = 64) in;

struct Particle {
    vec3 position;
    float age;
    vec3 velocity;
};

layout(set = 0, binding = 0) buffer Particles {
    Particle list[];
} particles;

layout(push_constant) uniform Step {
    vec3 gravity;
    float seconds;
} tick;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= particles.list.length()) return;
    particles.list[index].velocity += tick.gravity * tick.seconds;
    particles.list[index].position += particles.list[index].velocity * tick.seconds;
    particles.list[index].age += tick.seconds;
}
