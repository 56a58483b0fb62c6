#pragma once

#include "tests/compiler/harness.hpp"

namespace shaderkiln::tests {

/// A program and what compiling it must give. docs/testing.md describes the format.
struct Case {
    std::string title;
    CompileOptions options;
    std::vector<Source> sources;
    Headers headers;
    std::vector<std::string> findings;
    std::vector<std::string> present;
    std::vector<std::string> absent;
    std::vector<std::string> ordered;
    std::vector<std::pair<int, std::string>> counted;
    /// Without each of these, the expectations must fail.
    std::vector<Pass> passes;
    /// Without each of these lines, the program must be refused.
    std::vector<std::string> neededLines;
};

/// The names of a folder's `.txt` files, without that suffix.
std::vector<std::string> topicsIn(std::string_view folder);
std::vector<Case> readCases(std::string_view folder, std::string_view topic);

}  // namespace shaderkiln::tests
