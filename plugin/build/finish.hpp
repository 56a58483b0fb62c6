#pragma once

#include <string>
#include <vector>

#include "compiler/opt/settings/trim.hpp"
#include "plugin/build/build_program.hpp"

namespace shaderkiln {

/// A distinct module as it leaves the compiler.
struct RawModule {
    SpirvJob job;
    InterfaceTrim trim;
    /// Translation can read only what our own optimizer writes.
    bool isForTranslation = false;
    /// Of all the above.
    Digest digest;
    /// The first source that gave it.
    std::string source;
};

struct FinishedModules {
    /// In the order in which they came.
    std::vector<std::vector<uint32_t>> modules;
    bool succeeded = true;
    /// Whether another run would give the same, so that the cache may keep it.
    bool reproducible = true;
};

/// Optimizes and validates, and adds the messages and the counts to `result`.
FinishedModules finishModules(std::vector<RawModule> modules, const Settings& settings, Services& services,
                              ProgramResult& result);

/// The validator that these settings use. Throws `Failure` if it does not work.
const Validator& validatorFor(const Settings& settings, Services& services);

}  // namespace shaderkiln
