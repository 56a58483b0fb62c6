#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "compiler/lang/generator/output.hpp"

namespace shaderkiln::generator {

/// An extended instruction set that is named like its extension. The definition files call it `kind`.
struct VendorSet {
    std::string_view kind;
    std::string_view extension;
};

inline constexpr auto vendorSets = std::to_array<VendorSet>({
    {"AmdBallot", "SPV_AMD_shader_ballot"},
    {"AmdGcn", "SPV_AMD_gcn_shader"},
    {"AmdMinMax", "SPV_AMD_shader_trinary_minmax"},
    {"AmdVertex", "SPV_AMD_shader_explicit_vertex_parameter"},
});

/// SPIR-V's instructions and enumerants, merged from files in the format of SPIRV-Headers.
class Grammar {
public:
    /// What an earlier file defines wins.
    void addCore(const std::string& json);
    /// The instructions of an extended set become the enumerants of `kind`.
    void addExtendedSet(const std::string& kind, const std::string& json);

    /// The value of an enumerant. Instructions are of the kind "Op", and named without that prefix.
    uint32_t valueOf(const std::string& kind, const std::string& name) const;

    std::string header() const;
    void emit(Tables& tables) const;

private:
    struct Entry {
        std::string name;
        Strings operands;
        bool lastRepeats = false;
        Strings capabilities;
        Strings extensions;
        int coreSince = 0;
        std::string family = "Other";
    };

    struct Kind {
        bool isBits = false;
        std::map<std::string, uint32_t> values;
        std::map<uint32_t, Entry> entries;

        void add(uint32_t value, const Entry& entry, const Strings& aliases);
    };

    friend struct GrammarReader;
    std::string requirement(const Entry& entry, Tables& tables) const;

    std::map<std::string, Kind> kinds_;
};

}  // namespace shaderkiln::generator
