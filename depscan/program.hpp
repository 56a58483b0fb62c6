#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "compiler/lang/stage.hpp"

namespace shaderkiln {

struct ProgramSource {
    std::string path;
    Stage stage = Stage::Vertex;

    static auto fields(auto& self) {
        auto& [file, kind] = self;
        return std::tie(file, kind);
    }
};

/// Shaders that one Vulkan pipeline uses together. Each source becomes a module.
struct Program {
    std::string name;
    /// In pipeline order, and by file name within a stage.
    std::vector<ProgramSource> sources;

    static auto fields(auto& self) {
        auto& [title, shaders] = self;
        return std::tie(title, shaders);
    }
};

Program makeProgram(std::string name, std::vector<ProgramSource> sources);

/// Makes one program of the sources that share a folder and a stem, and names it after the stem. A ray-tracing
/// program also takes the ray stages whose stem extends its own: `scene.rgen` takes `scene.shadow.rmiss`.
std::vector<Program> groupByStem(std::span<const ProgramSource> sources);

/// Why no pipeline can consist of these sources, if none can.
std::optional<std::string> findImpossibleStages(const Program& program);

}  // namespace shaderkiln
