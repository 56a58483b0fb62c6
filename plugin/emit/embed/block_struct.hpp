#pragma once

#include <span>
#include <string>

#include "compiler/reflect/reflection.hpp"
#include "plugin/emit/embed/cpp_text.hpp"
#include "plugin/emit/embed/spelling.hpp"

namespace shaderkiln {

/// A structure with the layout of a block, and an assertion for each offset. All padding is spelled out, so in C++ the
/// text must stand under `#pragma pack(1)`. C also declares further names in `scope`, which has `identifier`.
std::string blockStruct(const std::string& identifier, std::span<const ReflectedMember> members,
                        const Spelling& spelling, CppScope& scope);

}  // namespace shaderkiln
