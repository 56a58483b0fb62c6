#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "plugin/model/options.hpp"

/// Sources and named variants have options of their own, which follow them: `plain oit -DOIT -O0`.
namespace shaderkiln {

inline constexpr auto optionsOfSource = std::to_array<std::string_view>({"stage", "defines"});
inline constexpr auto optionsOfVariant =
    std::to_array<std::string_view>({"defines", "target_env", "target_spv", "optimize"});

/// A file or a folder, as the user names it.
struct SourceOptions {
    std::string path;
    OptionList options;
};

/// Splits one argument into an item and its options. Other spaces stay, so a path or a macro's value may have some.
std::vector<std::string> splitBeforeOptions(std::string_view text);

/// Adds a source, whose path starts in `folder`, or an option to the last one.
void addSourceWord(std::vector<SourceOptions>& sources, const std::string& word, std::string_view folder = "");

/// Adds the value that `text` spells. A named variant's options may also come in later calls.
void addOptionText(OptionList& values, const Option& option, const std::string& text, std::string_view folder = "");

/// `-O`, `-Os` and `-O0` as `--optimize=LEVEL`, and any other word as it is.
std::string spellOutOptimization(const std::string& word);

}  // namespace shaderkiln
