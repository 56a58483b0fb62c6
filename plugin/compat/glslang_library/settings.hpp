#pragma once

#include <glslang/SPIRV/GlslangToSpv.h>

#include "compiler/compat/active_interface.hpp"
#include "compiler/context/options.hpp"
#include "plugin/compat/glslang_library/text.hpp"

/// From the interface's values to the compiler's. A value that means nothing is a `Failure`.
namespace shaderkiln::libglslang {

/// The arguments that `parse` and `preprocess` share.
struct Reading {
    const TBuiltInResource* limits;
    int version;
    EProfile profile;
    bool isForced;
    EShMessages messages;
    bool isPreprocessing = false;
};

Stage stageOf(EShLanguage stage);
std::optional<ResourceClass> classOf(glslang::TResourceType type);
PlaceStyle placeStyleOf(EShMessages messages);
QueryOptions queryOptionsOf(int flags);

void applyReading(CompileOptions& options, const Reading& reading, const glslang::TEnvironment& environment,
                  int overridingVersion);
void applyLinkMessages(CompileOptions& options, EShMessages messages);
/// `keepsText` is whether the source was parsed with `EShMsgDebugInfo`.
void applySpvOptions(CompileOptions& options, const glslang::SpvOptions& wanted, bool keepsText);

}  // namespace shaderkiln::libglslang
