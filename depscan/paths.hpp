#pragma once

#include "compiler/base/paths.hpp"
#include "compiler/base/text.hpp"
#include "depscan/shader_name.hpp"

namespace shaderkiln {

inline std::string lowerCase(std::string_view text) {
    return toLower(text);
}

}  // namespace shaderkiln
