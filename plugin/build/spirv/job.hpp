#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "plugin/base/option_values.hpp"

/// All use of SPIRV-Tools: validating, assembling, disassembling, and its optimizer for those who ask for that.
///
/// Work is a `SpirvJob`, which can be cached and sent to the helper `shaderkiln-spirv`. The drop-ins send every job
/// there, since linking the library would double their size and slow their start. A build sends only the optimizer's,
/// which crashes on some valid modules.
namespace shaderkiln {

inline constexpr const char* withoutSpirvTools = "this Shaderkiln was built without SPIRV-Tools";

/// What SPIRV-Tools is to do with a module.
struct SpirvJob {
    std::vector<uint32_t> module;
    Target target;
    /// Optimizing implies it, since the optimizer trusts its input.
    bool validate = false;
    Optimization optimization = Optimization::None;
    /// The optimizer keeps resources that no code uses.
    bool preserveBindings = false;
    bool disassemble = false;
    /// The source asks for scalar block layout, so the validator allows it.
    bool scalarLayout = false;
    /// A `spirv-val` to use in place of the linked validator.
    std::string validator;
    /// SPIR-V assembly. If there is any, the job is only to make a module of it.
    std::optional<std::string> assembly;

    bool hasWork() const { return assembly || validate || disassemble || optimization != Optimization::None; }

    static auto fields(auto& self) {
        auto& [words, environment, validated, level, preserved, listed, scalar, program, text] = self;
        return std::tie(words, environment, validated, level, preserved, listed, scalar, program, text);
    }
};

struct SpirvResult {
    std::vector<uint32_t> module;
    std::string assembly;
    /// Why the module is not optimized although that was asked for.
    std::string warning;
    /// Why the module is not known to be valid although that was asked for.
    std::string notValidated;
    /// Why there is no result.
    std::string error;
    /// False after a crash, whose cause may have been the machine and not the module. No cache may keep such a result.
    bool reproducible = true;

    static auto fields(auto& self) {
        return std::tie(self.module, self.assembly, self.warning, self.notValidated, self.error, self.reproducible);
    }
};

/// A module as it is stored in a file.
inline std::string_view bytesOf(std::span<const uint32_t> module) {
    return {reinterpret_cast<const char*>(module.data()), module.size_bytes()};
}

inline std::vector<uint32_t> wordsOf(std::string_view bytes) {
    std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
    std::memcpy(words.data(), bytes.data(), words.size() * sizeof(uint32_t));
    return words;
}

}  // namespace shaderkiln
