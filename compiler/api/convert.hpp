// `api` is the installed library, a thin layer over `Compilation`. Its header is C++17, and needs neither fmt nor the
// compiler's own headers.

#pragma once

#include <shaderkiln/program.hpp>
#include <stdexcept>

#include "compiler/context/options.hpp"

/// Between the library's public types, which keep their layout, and the compiler's own, which need not.
namespace shaderkiln {

static_assert(indexOf(glsl::Stage::Fragment) == indexOf(Stage::Fragment) &&
                  indexOf(glsl::Stage::Callable) + 1 == stageCount,
              "the public stages mirror the compiler's");

struct WrongSetting : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Throws `WrongSetting`.
CompileOptions compileOptionsOf(const glsl::Settings& settings);

}  // namespace shaderkiln
