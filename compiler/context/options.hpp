#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/diag/diagnostics.hpp"
#include "compiler/lang/resource_limits.hpp"
#include "compiler/lang/stage.hpp"
#include "compiler/lang/target.hpp"
#include "compiler/opt/settings/options.hpp"

namespace shaderkiln {

/// `-DNAME=VALUE`, or `-UNAME` when there is no value. The name may have parameters: `SQUARE(x)`.
struct MacroOption {
    std::string name;
    std::optional<std::string> value;
    /// The user gave only the name. The source may then define the macro again as empty, which is how glslc has it.
    bool valueIsDefault = false;
};

enum class ResourceClass : uint8_t {
    Sampler,
    Texture,
    Image,
    UniformBuffer,
    StorageBuffer,
    CombinedSampler,
    AccelerationStructure,
    UnorderedAccess,  ///< Only under `hlslResourceClasses`.
    Tensor,
};

/// Added to the stated bindings of one class of resource, and the first of those that are assigned. A shift for one
/// set outranks a shift for all; otherwise the last one that applies wins.
struct BindingShift {
    ResourceClass resources = ResourceClass::Sampler;
    uint32_t base = 0;
    std::optional<Stage> stage;
    std::optional<uint32_t> set;
};

/// A block that the compiler makes of declarations that Vulkan does not allow on their own.
struct GatheredBlock {
    std::string name;
    std::optional<uint32_t> set;
    std::optional<uint32_t> binding;
};

enum class BlockStorage : uint8_t { Uniform, Buffer, PushConstant };

/// GL_EXT_vulkan_glsl_relaxed: Vulkan accepts loose uniforms, atomic counters, `gl_VertexID` and `gl_InstanceID`.
struct RelaxedRules {
    bool enabled = false;
    GatheredBlock uniforms{"gl_DefaultUniformBlock"};
    GatheredBlock counters{"gl_AtomicCounterBlock"};
    std::map<std::string, BlockStorage> storageByBlock;
};

struct DebugInfo {
    bool lines = false;              ///< `OpLine` and the source text.
    bool nonSemantic = false;        ///< NonSemantic.Shader.DebugInfo.100: functions, scopes, variables and types.
    bool nonSemanticSource = false;  ///< The source text within that.
    bool stripNames = false;         ///< Not even `OpName`.
    /// Paths are written relative to this folder, so that a module does not depend on where the checkout is.
    std::string baseDirectory;
    /// With `lines` or `nonSemantic`: the macros and the other options.
    bool recordsOptions = false;
    /// But not those that made no difference, so that the variants of a program can still share a module.
    bool omitsIdleOptions = false;
    /// More of those, in the caller's words.
    std::vector<std::string> processes;
    /// Shown in place of the source's own path and text.
    std::optional<std::string> sourcePath;
    std::optional<std::string> sourceText;
};

/// Everything besides the sources that decides what a compilation produces.
struct CompileOptions {
    Target target;

    /// For a source without `#version`.
    LanguageVersion defaultVersion;
    /// Overrides `#version`.
    std::optional<LanguageVersion> forcedVersion;

    std::vector<MacroOption> macros;
    /// Text that is read after `#version` and the macros, and before the rest of each source.
    std::string preamble;
    std::vector<std::string> includeDirectories;
    /// As glslc has it. glslang wants GL_GOOGLE_include_directive to be enabled first.
    bool includeWithoutExtension = true;
    /// As glslang has it: a quoted include is also looked for beside every file further up the include chain.
    bool searchBesideAllIncluders = false;

    WarningPolicy warnings = WarningPolicy::Report;
    WarningPolicies warningsByKind;
    /// For a SPIR-V target. Checking without one keeps to the specification.
    LapsePolicy lapses = LapsePolicy::Warn;
    /// Warn of code that is allowed, but is hardly what was meant.
    bool lints = false;
    /// For an editor: note what each name means, and go on after any syntax error.
    bool keepsIndex = false;
    ResourceLimits limits;
    RelaxedRules relaxedRules;
    /// As glslang's `-r`: a missing `#extension` or default precision, and the like, are only warnings.
    bool downgradesErrors = false;
    /// An input that a stage reads must be an output of the stage before it.
    bool requireMatchingOutputs = true;

    /// The name of the entry point in the module. The source's is always `main`.
    std::string entryPointName = "main";
    bool keepUncalledFunctions = false;
    bool autoMapLocations = false;
    bool autoMapBindings = false;
    /// Linking neither assigns nor shifts. Until `Compilation::map` does, a resource without a binding has 0.
    bool isMappedLater = false;
    std::vector<BindingShift> bindingShifts;
    /// Each class of resource numbers its assigned bindings on its own.
    bool bindingsPerClass = false;
    /// Each stage assigns bindings on its own, and gives 0 to a resource that no live code uses. Otherwise every name
    /// has one binding of its own in the whole program.
    bool bindsLikeGlslang = false;
    /// As with HLSL's registers: writable images and buffers are `UnorderedAccess`, and read-only buffers `Texture`.
    bool hlslResourceClasses = false;
    /// The descriptor set of the resources that state none.
    std::map<Stage, uint32_t> defaultSets;
    /// For OpenGL's uniforms under `autoMapLocations`: the locations of some by name, and the first for the others.
    std::map<std::string, uint32_t> uniformLocations;
    uint32_t firstUniformLocation = 0;
    /// Textures become combined samplers, and samplers disappear.
    bool combineSamplers = false;
    /// Members of blocks are packed as HLSL packs them.
    bool hlslOffsets = false;
    /// Inputs that a stage does not read are dropped, and so are the outputs that then feed nothing.
    bool trimVaryings = false;
    /// The module has no entry point, exports its functions, and is never optimized.
    bool exportFunctions = false;
    /// From SPIR-V 1.6 on, `discard` ends the invocation, and does not demote it to a helper.
    bool discardTerminates = false;
    bool invertY = false;
    /// `min`, `max` and `clamp` return the operand that is not a NaN.
    bool nanClamp = false;
    DebugInfo debugInfo;
    OptimizerOptions optimizer;
    /// The caller hands the module to `optimize`, and to nothing else: until then it has markers for it.
    bool isOptimizedLater = false;
    /// An optimized module with a higher id bound is an error.
    std::optional<uint32_t> maxIdBound;
};

}  // namespace shaderkiln
