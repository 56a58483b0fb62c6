#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "compiler/base/enum_set.hpp"

namespace shaderkiln {

/// In the order in which data flows, within each kind of pipeline.
enum class Stage : uint8_t {
    Vertex,
    TessControl,
    TessEvaluation,
    Geometry,
    Task,
    Mesh,
    Fragment,
    Compute,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
};

inline constexpr size_t stageCount = 14;
using StageSet = EnumSet<Stage, uint16_t>;

inline constexpr StageSet allStages = StageSet::fromBits((1U << stageCount) - 1);
inline constexpr StageSet workgroupStages = {Stage::Compute, Stage::Task, Stage::Mesh};
/// Those that one after the other turn vertices into primitives, and whose outputs can be captured.
inline constexpr StageSet vertexProcessingStages = {Stage::Vertex, Stage::TessControl, Stage::TessEvaluation,
                                                    Stage::Geometry};
inline constexpr StageSet graphicsStages = vertexProcessingStages | StageSet{Stage::Task, Stage::Mesh, Stage::Fragment};
inline constexpr StageSet rayStages = {Stage::RayGeneration, Stage::Intersection, Stage::AnyHit,
                                       Stage::ClosestHit,    Stage::Miss,         Stage::Callable};

struct StageNames {
    std::string_view suffix;       ///< Of a source file: "vert".
    std::string_view word;         ///< In `#pragma shader_stage(...)` and `-fshader-stage=`: "vertex".
    std::string_view description;  ///< In messages: "tessellation control".
    std::string_view macro;        ///< Predefined as 1 in that stage.
};

inline constexpr std::array<StageNames, stageCount> stageNames = {{
    {"vert", "vertex", "vertex", "GL_VERTEX_SHADER"},
    {"tesc", "tesscontrol", "tessellation control", "GL_TESSELLATION_CONTROL_SHADER"},
    {"tese", "tesseval", "tessellation evaluation", "GL_TESSELLATION_EVALUATION_SHADER"},
    {"geom", "geometry", "geometry", "GL_GEOMETRY_SHADER"},
    {"task", "task", "task", "GL_TASK_SHADER_EXT"},
    {"mesh", "mesh", "mesh", "GL_MESH_SHADER_EXT"},
    {"frag", "fragment", "fragment", "GL_FRAGMENT_SHADER"},
    {"comp", "compute", "compute", "GL_COMPUTE_SHADER"},
    {"rgen", "raygen", "ray-generation", "GL_RAY_GENERATION_SHADER_EXT"},
    {"rint", "intersect", "intersection", "GL_INTERSECTION_SHADER_EXT"},
    {"rahit", "anyhit", "any-hit", "GL_ANY_HIT_SHADER_EXT"},
    {"rchit", "closest", "closest-hit", "GL_CLOSEST_HIT_SHADER_EXT"},
    {"rmiss", "miss", "miss", "GL_MISS_SHADER_EXT"},
    {"rcall", "callable", "callable", "GL_CALLABLE_SHADER_EXT"},
}};

constexpr std::string_view suffixOf(Stage stage) {
    return stageNames[indexOf(stage)].suffix;
}

constexpr std::string_view describe(Stage stage) {
    return stageNames[indexOf(stage)].description;
}

/// The stage with that suffix or word.
constexpr std::optional<Stage> stageNamed(std::string_view name) {
    for (size_t index = 0; index < stageCount; ++index) {
        if (stageNames[index].suffix == name || stageNames[index].word == name) return static_cast<Stage>(index);
    }
    return std::nullopt;
}

}  // namespace shaderkiln
