#pragma once

#include <string>
#include <vector>

#include "depscan/program.hpp"
#include "tests/benchmark/measure.hpp"

namespace shaderkiln::benchmark {

inline constexpr const char* target = "--target-env=vulkan1.3";

inline constexpr const char* tool = BIN_FOLDER "/shaderkiln";
inline constexpr const char* dropIn = BIN_FOLDER "/shaderkiln-glslc";

/// The shaders to measure with, and a temporary folder that also holds the cache. It becomes the current one.
struct Corpus {
    /// Without a folder, the shaders are those of `generateProject`.
    explicit Corpus(const std::string& chosenFolder);
    Corpus(const Corpus&) = delete;
    Corpus& operator=(const Corpus&) = delete;
    ~Corpus();

    /// Runs glslc or its drop-in, which writes `module()`.
    Measurement compile(const std::string& compiler, const ProgramSource& source, const char* level = "-O0") const;
    std::string module() const { return scratch + "/module.spv"; }

    /// The absolute path in that environment variable; empty if it is not set.
    std::string pathFrom(const char* variable) const;

    std::string start;  ///< The folder that was current before.
    std::string scratch;
    std::string folder;
    std::string glslc = "glslc";
    std::vector<ProgramSource> sources;
};

/// Writes the shaders of an imaginary game: vertex and fragment pairs of several sizes, which share headers.
void generateProject(const std::string& folder);

}  // namespace shaderkiln::benchmark
