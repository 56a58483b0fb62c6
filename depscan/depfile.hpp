#pragma once

#include <span>
#include <string>
#include <string_view>

namespace shaderkiln {

/// `path` as Make and Ninja read it. No depfile can name a path with a line break; such a path becomes one that does
/// not exist, so that the command always runs and is never stale. Ninja misreads some other characters to the
/// same effect.
std::string escapeForDepfile(std::string_view path);

/// One line. `target` is written as it is, like the argument of a C compiler's `-MT`.
std::string depfileRule(std::string_view target, std::span<const std::string> prerequisites);

}  // namespace shaderkiln
