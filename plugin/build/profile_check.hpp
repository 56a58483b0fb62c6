#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "plugin/build/snapshot.hpp"
#include "plugin/emit/device/profile.hpp"
#include "plugin/emit/outputs/program_folder.hpp"

namespace shaderkiln {

/// `--profile`. It reads each profile once for all programs. Safe from any thread.
class ProfileCheck {
public:
    /// Adds an error for each thing that a variant needs and a profile lacks. Returns whether there was none. Throws
    /// `Failure` if a profile cannot be read.
    bool run(Snapshot& snapshot, const ProgramDescription& program, std::vector<Message>& messages);

private:
    const std::vector<DeviceProfile>& profilesIn(const std::string& text, const std::string& wanted);

    std::mutex mutex_;
    std::map<Digest, std::vector<DeviceProfile>> profiles_;
};

}  // namespace shaderkiln
