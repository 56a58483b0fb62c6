#pragma once

#include <map>
#include <mutex>
#include <string>

#include "plugin/build/spirv/job.hpp"
#include "plugin/build/spirv/validator.hpp"

namespace shaderkiln {

struct Verdict {
    enum class Kind : uint8_t {
        Valid,
        Invalid,
        TooNew,             ///< The validator is older than something in the module, and cannot judge it.
        NeedsScalarLayout,  ///< Valid only with a device feature that the source does not ask for.
    };

    Kind kind = Kind::Valid;
    std::string log;
};

/// Validates for the nearest environment that the validator knows. `scalarLayout` says that the source asks for it.
Verdict validate(std::span<const uint32_t> module, Target target, bool scalarLayout, const Validator& validator);
/// With the linked validator, for a module whose source is not known.
Verdict validate(std::span<const uint32_t> module, Target target);

/// Validates the job's module as a build does. The result has that module, or else an error.
SpirvResult validateJob(const SpirvJob& job, const Validator& validator);

/// Sets up each validator once. Safe from any thread.
class Validators {
public:
    /// The linked one if `program` is empty. Throws `Failure` if it does not work.
    const Validator& named(const std::string& program);

private:
    std::mutex mutex_;
    std::map<std::string, std::unique_ptr<Validator>> known_;
};

/// As `spirv-val --target-env` spells it. The newest that the validator knows stands in for a Vulkan that it does not.
std::string environmentName(Target target, const Validator& validator);

/// Identifies the build of SPIRV-Tools.
std::string spirvToolsVersion();

/// How an invalid module is reported.
SpirvResult refusal(const Verdict& verdict);

}  // namespace shaderkiln
