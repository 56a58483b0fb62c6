#pragma once

#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "compiler/reflect/reflection.hpp"
#include "plugin/emit/embed/cpp_text.hpp"
#include "plugin/emit/embed/spelling.hpp"

namespace shaderkiln {

/// The types for GLSL's structures: one for each layout that a structure has.
///
/// Programs are built and cached apart, so no header knows the others. Each therefore defines the types that it uses,
/// in a namespace and under a guard that come from a hash of the layout. Equal layouts are then one type in a game, and
/// different ones never break the rule of one definition.
class SharedTypes {
public:
    explicit SharedTypes(const Spelling& spelling) : spelling_(spelling) {}

    /// The full name of the type for the member's structure, padded to `size`.
    std::string use(const ReflectedMember& member, uint32_t size);
    /// The structures' names and their types, for each call of `use` since the last of this.
    std::vector<std::pair<std::string, std::string>> takeUses() { return std::exchange(uses_, {}); }
    /// To stand outside any namespace.
    const std::string& definitions() const { return definitions_; }

    const Spelling& spelling() const { return spelling_; }

private:
    const Spelling& spelling_;
    std::set<std::string> defined_;
    std::vector<std::pair<std::string, std::string>> uses_;
    std::string definitions_;
};

struct StructSize {
    uint32_t bytes = 0;
    /// Whether `sizeof` must be just that, even if the members' alignment would have it larger.
    bool isExact = false;
};

/// A structure with the layout of a block, and an assertion for each offset. All padding is spelled out, so in C++ the
/// text must stand under `#pragma pack(1)`. C also declares further names in `scope`, which has `identifier`.
std::string blockStruct(const std::string& identifier, std::span<const ReflectedMember> members, StructSize size,
                        SharedTypes& types, CppScope& scope);

}  // namespace shaderkiln
