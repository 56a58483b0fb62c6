#pragma once

#include <string>
#include <vector>

#include "../MachineIndependent/localintermediate.h"
#include "Logger.h"

namespace glslang {

struct SpvOptions {
    bool generateDebugInfo = false;  ///< Lines, and the source text if the shader was given one for debugging.
    bool stripDebugInfo = false;     ///< Not even names.

    /// The optimizer runs if it is enabled and has one of the two aims.
    bool disableOptimizer = true;
    bool optimizeSize = false;
    bool optimizePerformance = false;

    bool disassemble = false;  ///< Print the module to standard output.
    bool validate = false;     ///< Changes nothing: the library has no validator.

    /// NonSemantic.Shader.DebugInfo.100, and the source text within it.
    bool emitNonSemanticShaderDebugInfo = false;
    bool emitNonSemanticShaderDebugSource = false;

    // The rest changes nothing. `TShader::setCompileOnly` gives a module without an entry point.
    bool compileOnly = false;
    bool optimizerAllowExpandedIDBound = false;
    const char* compilerSignature = nullptr;
    const char* commandLineArguments = nullptr;
    const char* currentWorkingDirectory = nullptr;
};

/// Appends the stage's module to `spirv`. A shader that no program has linked is linked on its own. If there is no
/// module, the reason goes to the logger, or without one to standard error.
GLSLANG_EXPORT void GlslangToSpv(const TIntermediate& intermediate, std::vector<unsigned>& spirv,
                                 spv::SpvBuildLogger* logger, SpvOptions* options = nullptr);
GLSLANG_EXPORT void GlslangToSpv(const TIntermediate& intermediate, std::vector<unsigned>& spirv,
                                 SpvOptions* options = nullptr);

/// Write a module to a file: as it is, or as hexadecimal words, which with a name are a C array.
GLSLANG_EXPORT bool OutputSpvBin(const std::vector<unsigned>& spirv, const char* path);
GLSLANG_EXPORT bool OutputSpvHex(const std::vector<unsigned>& spirv, const char* path, const char* name);

GLSLANG_EXPORT void GetSpirvVersion(std::string& version);
GLSLANG_EXPORT int GetSpirvGeneratorVersion();

}  // namespace glslang
