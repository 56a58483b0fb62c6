#include "plugin/build/spirv/assembly.hpp"

#include <array>
#include <spirv-tools/libspirv.hpp>

#include "compiler/base/format.hpp"
#include "compiler/base/text.hpp"

namespace shaderkiln {

SpirvResult assembleModule(std::string_view text, MinorVersion spirv) {
    constexpr std::array environments = {SPV_ENV_UNIVERSAL_1_0, SPV_ENV_UNIVERSAL_1_1, SPV_ENV_UNIVERSAL_1_2,
                                         SPV_ENV_UNIVERSAL_1_3, SPV_ENV_UNIVERSAL_1_4, SPV_ENV_UNIVERSAL_1_5,
                                         SPV_ENV_UNIVERSAL_1_6};
    if (isUtf16(text)) return {.error = "1:1: the file is saved as UTF-16; save it as UTF-8"};
    SpirvResult result;
    spvtools::SpirvTools tools(environments.at(spirv.minor));
    tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t& at, const char* message) {
        appendItem(result.error, formatText("{}:{}: {}", at.line + 1, at.column + 1, message), "\n");
    });
    if (!tools.Assemble(std::string(withoutByteOrderMark(text)), &result.module) && result.error.empty()) {
        result.error = "1:1: the text is not SPIR-V assembly";
    }
    return result;
}

SpirvResult disassembleModule(std::span<const uint32_t> module) {
    constexpr uint32_t style = SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
    std::string log;
    spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
    tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
        appendItem(log, message, "\n");
    });
    SpirvResult result;
    if (tools.Disassemble(module.data(), module.size(), &result.assembly, style)) return result;
    return {.error = formatText("SPIRV-Tools {} cannot disassemble the module: {}", spvSoftwareVersionString(), log)};
}

}  // namespace shaderkiln
