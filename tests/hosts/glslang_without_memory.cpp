// Lets each allocation of a use of glslang's C interface fail in turn. It lies over the C++ one.

#include <glslang/Public/resource_limits_c.h>

#include <algorithm>
#include <array>
#include <vector>

#include "without_memory.hpp"

namespace {

/// The first use sets `expected`. A vertex shader makes the program read its units again.
Outcome use(bool hasVertexShader, std::vector<unsigned>& expected) {
    static glsl_include_result_t answer{"header", header.data(), header.size()};
    glslang_input_t input{.stage = GLSLANG_STAGE_FRAGMENT,
                          .code = source.data(),
                          .messages = GLSLANG_MSG_VULKAN_RULES_BIT,
                          .resource = glslang_default_resource(),
                          .callbacks = {[](void*, const char*, const char*, size_t) { return &answer; }}};
    glslang_program_t* program = glslang_program_create();
    std::array<glslang_shader_t*, 2> shaders{};
    bool succeeded = true;
    for (size_t index = 0; index < (hasVertexShader ? 2U : 1U); ++index) {
        glslang_shader_t* shader = shaders[index] = glslang_shader_create(&input);
        if (shader) {
            glslang_shader_set_preamble(shader, "#extension GL_GOOGLE_include_directive : enable\n#define COUNT 3\n");
            glslang_shader_set_options(shader, GLSLANG_SHADER_AUTO_MAP_BINDINGS);
            glslang_shader_shift_binding(shader, GLSLANG_RESOURCE_TYPE_COMBINED_SAMPLER, 1);
        }
        succeeded = succeeded && glslang_shader_preprocess(shader, &input) && glslang_shader_parse(shader, &input);
        glslang_program_add_shader(program, shader);
        input.stage = GLSLANG_STAGE_VERTEX;
        input.code = "#version 450\nvoid main() {}";
    }

    Outcome outcome = Outcome::Refused;
    if (succeeded && glslang_program_link(program, 0) && glslang_program_map_io(program)) {
        glslang_program_set_source_file(program, GLSLANG_STAGE_FRAGMENT, "a source with a long name");
        glslang_spv_options_t options{.generate_debug_info = true, .optimize_size = true};
        glslang_program_SPIRV_generate_with_options(program, GLSLANG_STAGE_FRAGMENT, &options);
        const unsigned* first = glslang_program_SPIRV_get_ptr(program);
        const unsigned* last = first + glslang_program_SPIRV_get_size(program);
        if (expected.empty()) expected.assign(first, last);
        if (!glslang_program_SPIRV_get_messages(program))
            outcome = std::equal(first, last, expected.begin(), expected.end()) ? Outcome::Same : Outcome::Wrong;
    }
    for (glslang_shader_t* shader : shaders) glslang_shader_delete(shader);
    glslang_program_delete(program);
    return outcome;
}

}  // namespace

int main() {
    Tally tally;
    for (const bool hasVertexShader : {false, true}) {
        std::vector<unsigned> expected;
        tally.failEachAllocation([&] { return use(hasVertexShader, expected); });
    }
    return tally.report();
}
