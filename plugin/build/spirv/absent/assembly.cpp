// For a build without SPIRV-Tools.

#include "plugin/build/spirv/assembly.hpp"

#include "compiler/base/format.hpp"

namespace shaderkiln {

SpirvResult assembleModule(std::string_view /*text*/, MinorVersion /*spirv*/) {
    return {.error = formatText("1:1: cannot assemble: {}", withoutSpirvTools)};
}

SpirvResult disassembleModule(std::span<const uint32_t> /*module*/) {
    return {.error = formatText("cannot disassemble: {}", withoutSpirvTools)};
}

}  // namespace shaderkiln
