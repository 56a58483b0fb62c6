#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "compiler/base/enum_set.hpp"
#include "compiler/lang/generated/enums.hpp"

namespace shaderkiln {

/// What the target device allows, which the `gl_Max...` constants also report. The defaults are glslang's.
class ResourceLimits {
public:
    int operator[](Limit limit) const { return values_[indexOf(limit)]; }
    void set(Limit limit, int value) { values_[indexOf(limit)] = value; }

    /// The defaults of glslc and libshaderc, some of which are lower.
    static ResourceLimits ofGlslc();
    /// The limits that glslc knows, in its order, which is also that of libshaderc's enumeration.
    static std::span<const Limit> knownToGlslc();

    /// Applies `Name value` pairs separated by white space, as in glslang's limits file. Returns what is wrong, if
    /// anything is.
    [[nodiscard]] std::optional<std::string> parse(std::string_view text);
    /// The form that `parse` reads.
    std::string text() const;
    std::string text(std::span<const Limit> limits) const;

private:
    std::array<int, limitCount> values_ = defaultLimits;
};

}  // namespace shaderkiln
