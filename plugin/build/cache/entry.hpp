#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "plugin/base/digest.hpp"

/// An entry as it lies on a disk or a server: a format version, its own key and a checksum, then the payload.
namespace shaderkiln {

std::string sealEntry(Digest key, std::string_view payload);

/// The payload, unless the entry is damaged, of another version, or was stored for another key.
std::optional<std::string> openEntry(Digest key, std::string_view entry);

}  // namespace shaderkiln
