#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "plugin/emit/reflect/numeric_type.hpp"

namespace shaderkiln {

enum class HostLanguage : uint8_t { Cpp, C };

/// Throws `Failure` unless `text` is a namespace such as `game::shaders`.
void checkEmbedNamespace(std::string_view text);

/// How generated code names things in one language. Where C++ has `shaders::lit::variants`, C has
/// `shaders_lit_variants`.
class Spelling {
public:
    /// `types` are like `vec3=glm::vec3`, and `includes` are their headers. C does without both if any type is one of
    /// C++. Throws `Failure` for a wrong one.
    Spelling(HostLanguage language, std::string space, std::span<const std::string> types = {},
             std::span<const std::string> includes = {});

    bool isC() const { return language_ == HostLanguage::C; }
    /// As the user gave it.
    const std::string& space() const { return space_; }
    std::string_view headerExtension() const { return isC() ? "h" : "hpp"; }
    std::string_view sourceExtension() const { return isC() ? "c" : "cpp"; }

    /// The program's namespace, or its prefix.
    std::string scopeOf(std::string_view programName) const;
    /// One of the types that all programs share: `::shaders::Binding`, or `KilnBinding`.
    std::string type(std::string_view name) const;
    /// `std::uint32_t`, or `uint32_t`.
    std::string standardType(std::string_view name) const { return (isC() ? "" : "std::") + std::string(name); }
    /// The type of a scalar, or of a vector's or a matrix's components.
    std::string scalarType(const NumericType& type) const;
    /// The user's own for it, or empty.
    std::string_view ownType(const NumericType& type) const;
    /// The `#include` lines for those.
    const std::string& includes() const { return includes_; }
    /// A number, or the name of what stands in its place.
    std::string constantId(uint32_t id) const;

private:
    HostLanguage language_;
    std::string space_;
    std::vector<std::pair<NumericType, std::string>> ownTypes_;
    std::string includes_;
};

}  // namespace shaderkiln
