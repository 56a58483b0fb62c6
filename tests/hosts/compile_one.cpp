// A user of the installed compiler library.

#include <cstdio>
#include <shaderkiln/compiler.hpp>

int main() {
    namespace glsl = shaderkiln::glsl;
    const glsl::Result result =
        glsl::compile({{glsl::Stage::Compute, "p.comp", "#version 450\nlayout(local_size_x = 8) in;\nvoid main() {}"}});
    for (const glsl::Module& module : result.modules) {
        std::printf("magic %08x, workgroup %u\n", module.spirv.front(), module.workgroupSize[0]);
    }
    return result.succeeded ? 0 : 1;
}
