#include "plugin/base/system/console.hpp"
#include "plugin/cli/commands.hpp"
#include "plugin/model/cmake_call.hpp"

namespace shaderkiln {

ExitStatus ProjectCommand::run() const {
    std::vector<SourceGroup> groups;
    for (const std::string& path : callFiles) {
        for (CMakeCall& call : parseCMakeCalls(readRequiredFile(path))) {
            for (const std::string& warning : call.warnings)
                printError(formatText("shaderkiln: warning: {}\n", warning));
            // The call's own target fails with the problem.
            if (call.problem.empty()) groups.push_back(std::move(call.group));
        }
    }
    OutputWriter().writeNamedFile(output, projectText(groups));
    return ExitStatus::Done;
}

}  // namespace shaderkiln
