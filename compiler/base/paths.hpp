#pragma once

#include <string>
#include <string_view>

/// Paths as text. Nothing here looks at the disk, and a path keeps the spelling that the user gave it.
namespace shaderkiln {

/// Empty for a bare file name.
std::string_view folderOf(std::string_view path);
std::string_view fileNameOf(std::string_view path);
/// What follows the file name's last dot, in lower case.
std::string extensionOf(std::string_view path);
std::string_view withoutExtension(std::string_view path);

bool isAbsolutePath(std::string_view path);
/// `path` itself if it is absolute or `folder` is empty.
std::string joinPath(std::string_view folder, std::string_view path);

/// `path` with forward slashes and without `.` steps, and relative to `folder` if both are absolute or both are not.
std::string relativeTo(std::string_view folder, std::string_view path);

}  // namespace shaderkiln
