#include "compiler/base/format.hpp"

#include <fmt/format.h>

namespace shaderkiln {

std::string formatArguments(fmt::string_view pattern, fmt::format_args arguments) {
    return fmt::vformat(pattern, arguments);
}

}  // namespace shaderkiln
