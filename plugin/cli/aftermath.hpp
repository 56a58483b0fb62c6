#pragma once

#include <vector>

#include "plugin/cli/commands.hpp"
#include "plugin/cli/ownership.hpp"

namespace shaderkiln {

/// What a build does for all its programs together, once each has been dealt with. Under `--check`, what would have to
/// change is added to `errors`. Throws `Failure` if a file cannot be read or written.
class Aftermath {
public:
    /// Before the build writes anything. Both must outlive this.
    Aftermath(const BuildCommand& command, const Plan& plan);

    /// Every program must have been built.
    void updatePacks(Workers& workers, std::vector<Message>& errors) const;
    /// The outputs of programs that are gone.
    void handleLeftovers(std::vector<Message>& errors) const;

private:
    void removeProgram(const std::string& folder) const;

    const BuildCommand& command_;
    const Plan& plan_;
    std::vector<Ownership> outputFolders_;
};

}  // namespace shaderkiln
