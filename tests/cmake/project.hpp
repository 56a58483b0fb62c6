#pragma once

#include <set>
#include <string>

#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {

using Names = std::set<std::string>;

/// A user's project in `src`, built in `build` by real CMake. The environment variable TEST_CMAKE selects another
/// CMake than the one that built the tests; Ninja and Make come from the path.
class CMakeProject : public Workspace {
protected:
    /// Writes `src/CMakeLists.txt`, with `body` after `find_package`.
    void declare(std::string_view body, std::string_view languages = "NONE") const;
    void copySample(std::string_view name = "forward") const;

    static std::string cmakeWord();
    Ran cmake(const std::string& arguments) const;
    Ran tryToConfigure(const std::string& options = "") const;
    void configure(const std::string& options = "") const;
    Ran tryToBuild(const std::string& options = "") const;

    /// Builds, and returns the programs that were built again. A second build must then find nothing to do.
    Names rebuild(const std::string& options = "");
    /// What a build from nothing, without the cache, writes to `shaders`.
    FileBytes cleanOutputs() const;

    std::string generator_ = "Ninja";
    std::string source_ = "src";
    std::string build_ = "build";
    /// What the latest `rebuild` printed.
    std::string log_;
};

/// Runs each test with Ninja and with Make.
class AnyGenerator : public CMakeProject, public testing::WithParamInterface<const char*> {
protected:
    AnyGenerator() { generator_ = GetParam(); }
};

#define INSTANTIATE_FOR_GENERATORS(suite)                                         \
    INSTANTIATE_TEST_SUITE_P(, suite, testing::Values("Ninja", "Unix Makefiles"), \
                             [](const auto& test) { return test.index == 0 ? "Ninja" : "Make"; })

}  // namespace shaderkiln::tests
