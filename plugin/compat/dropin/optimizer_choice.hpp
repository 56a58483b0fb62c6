#pragma once

#include <utility>

#include "plugin/build/spirv/job.hpp"

namespace shaderkiln {

/// `--optimizer=`. The compiler runs its own optimizer, and SPIRV-Tools' is part of the job that follows. No other code
/// of the drop-ins tells the two apart.
class OptimizerChoice {
public:
    void choose(std::string_view name) { isSpirvTools_ = namesSpirvTools(name); }

    /// Once all flags are known.
    void settle(CompileOptions& options) {
        if (isSpirvTools_) levelOfJob_ = std::exchange(options.optimizer.level, Optimization::None);
    }

    /// What remains to be done with a module that the compiler has made with `options`.
    SpirvJob jobFor(std::vector<uint32_t> module, const CompileOptions& options) const {
        return {.module = std::move(module),
                .target = options.target,
                .optimization = levelOfJob_,
                .preserveBindings = options.optimizer.preserveBindings};
    }

private:
    bool isSpirvTools_ = false;
    Optimization levelOfJob_ = Optimization::None;
};

}  // namespace shaderkiln
