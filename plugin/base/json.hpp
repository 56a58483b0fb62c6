#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "plugin/base/failure.hpp"

namespace shaderkiln {

/// Keeps its keys in the order in which they were written.
using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as in a Latin-1 file name, become U+FFFD.
inline std::string jsonText(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// Copying or freeing a deeper tree could exhaust the stack, a value takes some 50 bytes, and an object is searched for
/// each of its keys.
namespace json_limits {
inline constexpr size_t depth = 1000;
inline constexpr size_t values = 4'000'000;
inline constexpr size_t keys = 4096;
}  // namespace json_limits

/// Which of those limits `text` exceeds, if any. It builds no tree, and stops at an error of syntax.
std::optional<std::string> findExcessInJson(std::string_view text);

/// Comments are allowed. `origin` names the text in the `Failure` that is thrown if it is not JSON, or past a limit.
Json parseJson(std::string_view text, std::string_view origin);

/// Throws `Failure` unless `json` is an object whose "format" is `format`. `path` names it there.
inline void requireFormat(const Json& json, int format, std::string_view path) {
    if (!json.is_object() || !json.contains("format")) fail("{}: \"format\": {} is missing", path, format);
    if (json["format"] != format) {
        fail("{}: the format is {}, but this Shaderkiln reads {}", path, json["format"].dump(), format);
    }
}

inline Json parseVersionedJson(std::string_view text, int format, std::string_view path) {
    Json json = parseJson(text, path);
    requireFormat(json, format, path);
    return json;
}

}  // namespace shaderkiln
