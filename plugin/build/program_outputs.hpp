#pragma once

#include <tuple>
#include <vector>

#include "plugin/build/message.hpp"
#include "plugin/model/output_files.hpp"

namespace shaderkiln {

/// A program's outputs, in memory. This is also what the cache's first level holds.
struct ProgramOutputs {
    bool succeeded = false;
    OutputFiles files;
    /// C++ and C, if the program is embedded. Their names are only the extensions.
    OutputFiles embedded;
    std::vector<Message> messages;
    /// The distinct modules on which the validator gave no verdict.
    uint64_t notValidated = 0;
    /// Those that it was not given, because validation is off.
    uint64_t skippedValidation = 0;

    static auto fields(auto& self) {
        auto& [outcome, folder, code, said, unjudged, skipped] = self;
        return std::tie(outcome, folder, code, said, unjudged, skipped);
    }
};

}  // namespace shaderkiln
