#pragma once

#include <nlohmann/json.hpp>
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

/// Comments are allowed. `origin` names the text in the `Failure` that is thrown if it is not JSON.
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
