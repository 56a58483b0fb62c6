#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#if !defined(SHADERKILN_BUILDING)
#define SHADERKILN_COMPILER_API
#elif defined(_WIN32)
#define SHADERKILN_COMPILER_API __declspec(dllexport)
#else
#define SHADERKILN_COMPILER_API __attribute__((visibility("default")))
#endif

/// GLSL to SPIR-V in memory, for C++17. It reads no file and no environment, and shares nothing between calls.
namespace shaderkiln::glsl {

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

enum class Target : uint8_t { Vulkan10, Vulkan11, Vulkan12, Vulkan13, Vulkan14, OpenGl };

struct Source {
    Stage stage = Stage::Vertex;
    /// Names the source in diagnostics. Quoted includes are looked for beside it.
    std::string path;
    std::string text;
};

struct Options {
    Target target = Target::Vulkan10;
    std::map<std::string, std::string> defines;
    std::vector<std::string> includeDirectories;
    /// Returns the text at `path`, which has no "." and no ".." but at its start; or nothing, so that the search
    /// goes on. An exception that it throws leaves `compile`.
    std::function<std::optional<std::string>(const std::string& path)> readInclude;
    bool debugInfo = false;
    bool warningsAsErrors = false;
};

struct Optimization {
    enum class Goal : uint8_t { Performance, Size };

    Goal goal = Goal::Performance;
    /// By the names that `--disable-pass` takes. One that is unknown is an error with the id "call".
    std::vector<std::string> disabledPasses;
    /// Keeps the resources that no code uses.
    bool preserveBindings = false;
};

struct Resource {
    std::string name;
    /// A VkDescriptorType in lower case without its prefix: "combined_image_sampler".
    std::string descriptorType;
    uint32_t set = 0;
    uint32_t binding = 0;
    /// 0 for an array whose size is given at run time.
    uint32_t count = 1;
};

struct Module {
    Stage stage = Stage::Vertex;
    std::vector<uint32_t> spirv;
    std::vector<Resource> resources;
    /// Where the push constants end, in bytes.
    uint32_t pushConstantSize = 0;
    /// Zeros for a stage without workgroups.
    std::array<uint32_t, 3> workgroupSize{};
};

struct Diagnostic {
    bool isError = true;
    /// The stable name of its kind.
    std::string id;
    std::string file;
    /// From 1; 0 where there is no place.
    int line = 0;
    int column = 0;
    std::string message;
    /// For people: with the source line and the notes.
    std::string rendered;
};

struct Result {
    bool succeeded = false;
    /// One for each stage, in pipeline order. None after an error.
    std::vector<Module> modules;
    std::vector<Diagnostic> diagnostics;
};

/// Compiles the stages of one pipeline, and matches each one's inputs with the outputs before it. Sources of the same
/// stage are linked into one module.
SHADERKILN_COMPILER_API Result compile(const std::vector<Source>& sources, const Options& options = {});

/// The same, and optimizes. Without `debugInfo` the modules also lose their names. The resources stay those of the
/// source.
SHADERKILN_COMPILER_API Result compileOptimized(const std::vector<Source>& sources, const Options& options = {},
                                                const Optimization& optimization = {});

}  // namespace shaderkiln::glsl
