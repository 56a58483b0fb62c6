#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "compiler/lang/stage.hpp"
#include "depscan/permutations.hpp"

/// `depscan` knows which files form a program, which variants it has, and how to write what they include as a depfile.
/// It never touches the disk, and takes includes from the real preprocessor, so that no second one can disagree.
namespace shaderkiln {

struct ProgramSource {
    std::string path;
    Stage stage = Stage::Vertex;
    /// For this source alone.
    Defines defines;

    bool operator==(const ProgramSource&) const = default;
    static auto fields(auto& self) {
        auto& [file, kind, macros] = self;
        return std::tie(file, kind, macros);
    }
};

/// The file's name less `.glsl`, ending in the stage: `lit.vert`, or `shade.frag` for `shade.glsl` as a fragment
/// shader.
std::string moduleNameOf(const ProgramSource& source);

/// `mesh.vert.spv`, or `mesh.oit.vert.spv` for the variant `oit`.
std::string stableNameOf(const ProgramSource& source, std::string_view variant);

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
/// program also takes the ray stages whose stem extends its own: `scene.rgen` takes `scene.shadow.rmiss`. Beside other
/// stages, a compute shader and the ray stages are programs of their own: `cloth.comp` and `scene.rgen`.
std::vector<Program> groupByStem(std::span<const ProgramSource> sources);

/// Makes a program of each source, named like its module.
std::vector<Program> oneProgramEach(std::span<const ProgramSource> sources);

/// Why no pipeline can consist of these sources, if none can.
std::optional<std::string> findImpossibleStages(const Program& program);

}  // namespace shaderkiln
