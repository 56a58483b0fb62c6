#pragma once

#include <string>
#include <vector>

namespace shaderkiln::benchmark {

struct Measurement {
    bool succeeded = false;
    double milliseconds = 0;
    double peakMegabytes = 0;
    double processorMilliseconds = 0;  ///< Of all threads and helpers, in the kernel too.
};

using Command = std::vector<std::string>;

/// Runs a command without a shell, and discards what it prints.
Measurement measure(Command command, const char* input = "/dev/null");
/// The command must succeed.
Measurement measureSuccess(const Command& command, const char* input = "/dev/null");

/// The milliseconds of a command that must succeed.
double timeOf(const Command& command);

double median(std::vector<double> values);

}  // namespace shaderkiln::benchmark
