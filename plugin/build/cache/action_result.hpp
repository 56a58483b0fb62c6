#pragma once

#include <optional>
#include <string>
#include <string_view>

/// Bazel's cache servers accept under `/ac/` only an `ActionResult` protocol buffer of the Remote Execution API.
/// An entry travels as that message's `stdout_raw`.
namespace shaderkiln {

std::string wrapInActionResult(std::string_view entry);

/// Skips the fields that a server has added.
std::optional<std::string> unwrapActionResult(std::string_view message);

}  // namespace shaderkiln
