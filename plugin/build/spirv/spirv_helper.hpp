#pragma once

#include "plugin/base/system/helper.hpp"
#include "plugin/build/spirv/job.hpp"

namespace shaderkiln {

struct SpirvRequest {
    SpirvJob job;
    /// The helper consults the local cache, for a caller that has none of its own.
    bool useCache = false;

    static auto fields(auto& self) { return std::tie(self.job, self.useCache); }
};

/// SPIRV-Tools in the helper `shaderkiln-spirv`, which starts only if a job has work for it. Safe from any thread.
class SpirvHelper {
public:
    static constexpr const char* name = "shaderkiln-spirv";

    explicit SpirvHelper(const HelperSettings& settings = {}) : helper_(name, settings) {}

    SpirvResult run(SpirvRequest request);

private:
    Helper helper_;
};

}  // namespace shaderkiln
