#pragma once

#include <string>
#include <vector>

namespace shaderkiln::benchmark {

struct Measurement {
    bool succeeded = false;
    double milliseconds = 0;
    double peakMegabytes = 0;
};

using Command = std::vector<std::string>;

/// Runs a command without a shell, and discards what it prints.
Measurement measure(Command command);

/// The milliseconds of a command that must succeed.
double timeOf(const Command& command);

double median(std::vector<double> values);

}  // namespace shaderkiln::benchmark
