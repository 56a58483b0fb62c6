#pragma once

#include <span>
#include <string>

#include "compiler/reflect/reflection.hpp"

namespace shaderkiln {

/// A C++ structure with the layout of a block, and a `static_assert` for each offset. All padding is spelled out, so
/// the text must stand under `#pragma pack(1)`.
std::string blockStruct(const std::string& identifier, std::span<const ReflectedMember> members);

}  // namespace shaderkiln
