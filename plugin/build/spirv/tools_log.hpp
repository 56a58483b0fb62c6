#pragma once

#include <spirv-tools/libspirv.hpp>
#include <string>

#include "compiler/base/format.hpp"

namespace shaderkiln {

/// Appends SPIRV-Tools' messages to `log`, one a line.
inline spvtools::MessageConsumer collectInto(std::string& log) {
    return [&log](spv_message_level_t, const char*, const spv_position_t&, std::string_view message) {
        appendItem(log, message.substr(0, message.find_last_not_of('\n') + 1), "\n");
    };
}

}  // namespace shaderkiln
