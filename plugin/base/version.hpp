#pragma once

#include <string_view>

namespace shaderkiln {

/// "0.1.0".
extern const std::string_view version;

/// A hash of the sources that this build was made from. Cache keys contain it.
extern const std::string_view buildId;

}  // namespace shaderkiln
