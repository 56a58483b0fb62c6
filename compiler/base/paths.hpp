#pragma once

#include <optional>
#include <string>
#include <string_view>

/// Paths as text. Nothing here looks at the disk, and a path keeps the spelling that the user gave it. Not
/// std::filesystem: its conversions bring the locale's start-up cost into every compile, and are not UTF-8 on Windows.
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

/// With forward slashes, and without `.` and `..` as far as the text allows. After a symbolic link, that is another
/// file.
std::string normalPath(std::string_view path);

/// The way from one absolute, normal path to another. Nothing if they are on different drives.
std::optional<std::string> pathFrom(std::string_view folder, std::string_view path);

/// "C:" of a path on Windows that starts with a drive; otherwise empty.
std::string_view driveOf(std::string_view path);

/// `path` with forward slashes and without `.` steps, and relative to `folder` if both are absolute or both are not.
std::string relativeTo(std::string_view folder, std::string_view path);

}  // namespace shaderkiln
