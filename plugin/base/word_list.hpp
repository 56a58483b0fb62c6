#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "compiler/base/format.hpp"

namespace shaderkiln {

/// Words as the items of a C initializer. Neither a comma nor a line break follows the last.
inline std::string wordList(std::span<const uint32_t> words, size_t wordsPerLine, std::string_view indent) {
    std::string text(indent);
    for (size_t index = 0; index < words.size(); ++index) {
        if (index != 0) text += ',';
        if (index != 0 && index % wordsPerLine == 0) (text += '\n') += indent;
        text += formatText("0x{:08x}", words[index]);
    }
    return text;
}

}  // namespace shaderkiln
