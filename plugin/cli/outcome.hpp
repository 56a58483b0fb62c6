#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "plugin/build/build_program.hpp"

namespace shaderkiln {

/// What became of one program in a build.
struct Outcome {
    enum class Status : uint8_t {
        Skipped,    ///< Another program failed first.
        Unchanged,  ///< No output had to change.
        Written,
        Outdated,  ///< Under `--check`.
        Failed,    ///< A shader is wrong.
        Aborted,   ///< A file could not be read or written.
    };

    std::string name;
    Status status = Status::Skipped;
    std::string explanation;
    WorkCounts counts;
    uint64_t outputBytes = 0;
    double milliseconds = 0;
    std::vector<Message> messages;
    /// The paths of all its outputs, and the hash of the manifest among them.
    std::vector<std::string> outputs;
    Digest manifest;

    bool isBad() const { return status >= Status::Outdated; }
};

WorkCounts totalCounts(std::span<const Outcome> outcomes);

/// The file that `--report` writes.
std::string buildReport(std::span<const Outcome> outcomes, double milliseconds);

}  // namespace shaderkiln
