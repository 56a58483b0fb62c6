#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "plugin/model/project_file.hpp"

/// Lists in which options follow the item that they are for: `plain oit -DOIT -O0`.
namespace shaderkiln {

/// The items of a list as CMake writes it, less the empty ones.
std::vector<std::string> splitCMakeList(std::string_view list);

/// Splits one argument into an item and its options. Other spaces stay, so a path or a macro's value may have some.
std::vector<std::string> splitBeforeOptions(std::string_view text);

/// A source takes `--stage=` and `-D`.
void addSourceWord(std::vector<SourceOptions>& sources, const std::string& word);

/// A variant takes `-D`, `--target-env=`, `--target-spv=`, `--optimize=`, `-O`, `-Os` and `-O0`.
void addVariantWord(std::vector<VariantOptions>& variants, const std::string& word);

/// `-O`, `-Os` and `-O0` as `--optimize=LEVEL`, and any other word as it is.
std::string spellOutOptimization(const std::string& word);

}  // namespace shaderkiln
