#pragma once

#include "plugin/build/spirv/job.hpp"

/// Between a module and its text, through SPIRV-Tools and nothing else of the plugin.
namespace shaderkiln {

/// The result has a module of that version, or else an error that starts with a line and a column.
SpirvResult assembleModule(std::string_view text, MinorVersion spirv);

/// The result has the assembly, or else an error.
SpirvResult disassembleModule(std::span<const uint32_t> module);

}  // namespace shaderkiln
