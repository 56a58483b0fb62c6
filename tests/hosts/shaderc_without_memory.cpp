// Lets each allocation of a use of libshaderc fail in turn, once alone and once with all that follow it.

#include <shaderc/shaderc.h>

#include <string>

#include "without_memory.hpp"

namespace {

/// The first use sets `expected`.
Outcome use(decltype(&shaderc_compile_into_spv) function, std::string& expected) {
    static shaderc_include_result answer{"header", 6, header.data(), header.size(), nullptr};
    shaderc_compiler_t compiler = shaderc_compiler_initialize();
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    shaderc_compile_options_add_macro_definition(options, "COUNT", 5, "3", 1);
    shaderc_compile_options_set_binding_base(options, shaderc_uniform_kind_texture, 1);
    shaderc_compile_options_set_auto_bind_uniforms(options, true);
    shaderc_compile_options_set_optimization_level(options, shaderc_optimization_level_performance);
    shaderc_compile_options_set_include_callbacks(
        options, [](void*, const char*, int, const char*, size_t) { return &answer; }, nullptr, nullptr);
    shaderc_compilation_result_t result =
        !compiler || !options
            ? nullptr
            : function(compiler, source.data(), source.size(), shaderc_fragment_shader, "a.frag", "main", options);

    const shaderc_compilation_status status = shaderc_result_get_compilation_status(result);
    const std::string_view bytes(shaderc_result_get_bytes(result), shaderc_result_get_length(result));
    if (expected.empty()) expected = bytes;
    Outcome outcome = Outcome::Wrong;
    if (status == shaderc_compilation_status_success && bytes == expected) outcome = Outcome::Same;
    if (status == shaderc_compilation_status_internal_error || status == shaderc_compilation_status_null_result_object)
        outcome = Outcome::Refused;
    shaderc_result_release(result);
    shaderc_compile_options_release(options);
    shaderc_compiler_release(compiler);
    return outcome;
}

}  // namespace

int main() {
    Tally tally;
    for (const auto function :
         {shaderc_compile_into_spv, shaderc_compile_into_spv_assembly, shaderc_compile_into_preprocessed_text}) {
        std::string expected;
        tally.failEachAllocation([&] { return use(function, expected); });
    }
    return tally.report();
}
