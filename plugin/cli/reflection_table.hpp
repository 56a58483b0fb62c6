#pragma once

#include <string>

#include "plugin/base/json.hpp"

namespace shaderkiln {

/// The content of a reflection file, for people.
std::string reflectionTable(const Json& reflection);

}  // namespace shaderkiln
