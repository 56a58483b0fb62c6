#pragma once

#include <string>
#include <string_view>

namespace shaderkiln {

/// `path` with forward slashes and without `.` steps, and relative to `folder` if both are absolute or both are not.
/// Only the text is looked at.
std::string relativeTo(std::string_view folder, std::string_view path);

}  // namespace shaderkiln
