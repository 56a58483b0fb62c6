#pragma once

#include "compiler/ast/shader.hpp"
#include "compiler/context/options.hpp"

/// The options of a compile in glslang's words, which debuggers read to compile an edited source as the original was.
namespace shaderkiln::spirv {

/// The texts of `OpModuleProcessed`, in glslang's order.
std::vector<std::string> describeProcesses(const CompileOptions& options, const Shader& shader);

/// Arguments of glslang, without any file's name, and quoted as for a shell.
std::string describeArguments(const CompileOptions& options, const Shader& shader);

}  // namespace shaderkiln::spirv
