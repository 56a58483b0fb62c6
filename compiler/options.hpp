#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/diag/diagnostics.hpp"
#include "compiler/lang/resource_limits.hpp"
#include "compiler/lang/stage.hpp"
#include "compiler/lang/target.hpp"
#include "compiler/opt/options.hpp"

namespace shaderkiln {

/// `-DNAME=VALUE`, or `-UNAME` when there is no value. The name may have parameters: `SQUARE(x)`.
struct MacroOption {
    std::string name;
    std::optional<std::string> value;
};

enum class ResourceClass : uint8_t { Sampler, Texture, Image, UniformBuffer, StorageBuffer };
inline constexpr size_t resourceClassCount = 5;

struct DebugInfo {
    bool lines = false;              ///< `OpLine` and the source text.
    bool nonSemantic = false;        ///< NonSemantic.Shader.DebugInfo.100: functions, scopes, variables and types.
    bool nonSemanticSource = false;  ///< The source text within that.
    bool stripNames = false;         ///< Not even `OpName`.
    /// Paths are written relative to this folder, so that a module does not depend on where the checkout is.
    std::string baseDirectory;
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
    ResourceLimits limits;

    /// The name of the entry point in the module. The source's is always `main`.
    std::string entryPointName = "main";
    bool keepUncalledFunctions = false;
    bool autoMapLocations = false;
    bool autoMapBindings = false;
    /// Added to bindings, by stage and then by class of resource.
    std::array<std::array<uint32_t, resourceClassCount>, stageCount> bindingShifts{};
    bool invertY = false;
    /// `min`, `max` and `clamp` return the operand that is not a NaN.
    bool nanClamp = false;
    DebugInfo debugInfo;
    OptimizerOptions optimizer;
};

}  // namespace shaderkiln
