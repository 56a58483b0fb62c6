#pragma once

#include <map>
#include <mutex>

#include "plugin/build/cache/local_store.hpp"
#include "plugin/build/spirv/job.hpp"
#include "plugin/build/spirv/validator.hpp"

namespace shaderkiln {

/// What validators have said, by the hash of the module. Safe from any thread.
class Verdicts {
public:
    /// As `validateJob`. The verdict on a large module also goes into `store`, unless that is null.
    SpirvResult validate(SpirvJob job, const Validator& validator, const LocalStore* store);

private:
    std::mutex mutex_;
    std::map<Digest, SpirvResult> known_;  ///< Without their modules.
};

}  // namespace shaderkiln
