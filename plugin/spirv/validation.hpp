#pragma once

#include <spirv-tools/libspirv.hpp>
#include <string>

#include "plugin/spirv/job.hpp"

namespace shaderkiln {

struct Verdict {
    enum class Kind : uint8_t {
        Valid,
        Invalid,
        TooNew,  ///< The linked SPIRV-Tools is older than something in the module, and cannot judge it.
    };

    Kind kind = Kind::Valid;
    std::string log;
};

Verdict validate(std::span<const uint32_t> module, Target target);

/// Whether the validator would take more than seconds: its time is quadratic in the functions, and in their blocks.
bool isTooLargeToValidate(std::span<const uint32_t> module);

/// The newest that SPIRV-Tools knows stands in for a Vulkan that it does not.
spv_target_env environmentOf(Target target);

/// Appends SPIRV-Tools' messages to `log`, one a line.
spvtools::MessageConsumer collectInto(std::string& log);

/// Identifies the build of SPIRV-Tools.
std::string spirvToolsVersion();

/// How an invalid module is reported.
SpirvResult refusal(const Verdict& verdict);

}  // namespace shaderkiln
