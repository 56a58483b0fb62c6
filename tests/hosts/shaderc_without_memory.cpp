// Lets each allocation of a use of libshaderc fail in turn, once alone and once with all that follow it.

#include <shaderc/shaderc.h>

#include <cstdio>
#include <cstdlib>
#include <new>
#include <string>
#include <string_view>

namespace {

struct {
    long untilFailure = -1;  ///< Negative for never.
    bool recovers = false;
    bool hasFailed = false;
} memory;

constexpr std::string_view source = R"(#version 450
#include "header"
#extension GL_none_such : warn
layout(location = 0) out vec4 color;
void main() { for (int i = 0; i < COUNT; ++i) { color += fetch(i); } }
)";
constexpr std::string_view header = "uniform sampler2D map; vec4 fetch(int i) { return texture(map, vec2(i)); }";

enum class Outcome : char { Same, Refused, Wrong };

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

// Under a sanitizer, neither form of `new` goes through the other.
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
    const bool fails = (memory.hasFailed && !memory.recovers) || memory.untilFailure-- == 0;
    memory.hasFailed |= fails;
    return fails ? nullptr : std::malloc(size + 1);
}

void* operator new(size_t size) {
    if (void* block = operator new(size, std::nothrow)) return block;
    throw std::bad_alloc();
}

void operator delete(void* block) noexcept {
    std::free(block);
}

void operator delete(void* block, size_t /*size*/) noexcept {
    std::free(block);
}

int main() {
    int refused = 0;
    int wrong = 0;
    for (const auto function :
         {shaderc_compile_into_spv, shaderc_compile_into_spv_assembly, shaderc_compile_into_preprocessed_text}) {
        std::string expected;
        if (use(function, expected) != Outcome::Same) return 1;
        for (const bool recovers : {false, true}) {
            for (long turn = 0; turn == 0 || memory.hasFailed; ++turn) {
                memory = {turn, recovers};
                const Outcome outcome = use(function, expected);
                refused += outcome == Outcome::Refused ? 1 : 0;
                wrong += outcome == Outcome::Wrong ? 1 : 0;
            }
        }
        memory = {};
    }
    std::printf("%d refused, %d wrong\n", refused, wrong);
    return refused > 0 && wrong == 0 ? 0 : 1;
}
