// A user of the installed compiler library.

#include <cstdio>
#include <shaderkiln/program.hpp>

int main() {
    namespace glsl = shaderkiln::glsl;
    const glsl::Program program = glsl::compileProgram(
        {{glsl::Stage::Compute, "p.comp", "#version 450\nlayout(local_size_x = 8) in;\nvoid main() {}"}});
    for (const glsl::CompiledStage& stage : program.stages) {
        std::printf("magic %08x, workgroup %u\n", stage.spirv.front(), stage.reflection.workgroup->size[0]);
    }
    return program.succeeded ? 0 : 1;
}
