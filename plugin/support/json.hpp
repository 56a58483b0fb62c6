#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "plugin/support/failure.hpp"

namespace shaderkiln {

/// Keeps its keys in the order in which they were written.
using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as in a Latin-1 file name, become U+FFFD.
inline std::string jsonText(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// An object whose "format" is `format`. `path` names it in the `Failure` that is thrown otherwise.
inline Json parseVersionedJson(std::string_view text, int format, std::string_view path) {
    Json json;
    try {
        json = Json::parse(text, nullptr, true, true);
    } catch (const Json::exception& error) {
        const bool utf16 = text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
        fail("{}: {}", path, utf16 ? "the file is UTF-16; save it as UTF-8" : error.what());
    }
    if (!json.is_object() || !json.contains("format")) fail("{}: \"format\": {} is missing", path, format);
    if (json["format"] != format) {
        fail("{}: the format is {}, but this Shaderkiln reads {}", path, json["format"].dump(), format);
    }
    return json;
}

}  // namespace shaderkiln
