#include "plugin/cli/item_lists.hpp"

#include <utility>

#include "plugin/base/failure.hpp"
#include "plugin/base/text.hpp"

namespace shaderkiln {
namespace {

std::optional<std::string> valueAfter(std::string_view prefix, const std::string& word) {
    return word.starts_with(prefix) ? std::optional(word.substr(prefix.size())) : std::nullopt;
}

}  // namespace

std::vector<std::string> splitCMakeList(std::string_view list) {
    std::vector<std::string> items;
    std::string item;
    for (const std::string_view piece : split(list, ';')) {
        item += piece;
        if (item.ends_with('\\')) {
            item.back() = ';';
        } else if (!item.empty()) {
            items.push_back(std::exchange(item, {}));
        }
    }
    return items;
}

std::vector<std::string> splitBeforeOptions(std::string_view text) {
    std::vector<std::string> words(1);
    for (const std::string_view piece : split(text, ' ')) {
        const bool isOption = piece.starts_with("-D") || piece.starts_with("-O") || piece.starts_with("--");
        if (isOption && !words.back().empty()) words.emplace_back();
        appendItem(words.back(), piece, " ");
    }
    for (std::string& word : words) word.erase(word.find_last_not_of(' ') + 1);
    return words;
}

void addSourceWord(std::vector<SourceOptions>& sources, const std::string& word) {
    if (!word.starts_with("-D") && !word.starts_with("--")) {
        sources.push_back({word});
    } else if (sources.empty()) {
        fail("'{}' must follow the source that it is for", word);
    } else if (auto stage = valueAfter("--stage=", word)) {
        sources.back().stage = std::move(stage);
    } else if (auto definition = valueAfter("-D", word)) {
        sources.back().defines.push_back(std::move(*definition));
    } else {
        fail("a source takes --stage= and -D, but not '{}'", word);
    }
}

void addVariantWord(std::vector<VariantOptions>& variants, const std::string& word) {
    if (!word.starts_with('-')) {
        variants.push_back({word});
    } else if (variants.empty()) {
        fail("'{}' must follow the name of the variant that it is for", word);
    } else if (auto definition = valueAfter("-D", word)) {
        variants.back().defines.push_back(std::move(*definition));
    } else if (auto environment = valueAfter("--target-env=", word)) {
        variants.back().targetEnvironment = std::move(environment);
    } else if (auto version = valueAfter("--target-spv=", word)) {
        variants.back().targetSpirv = std::move(version);
    } else if (auto level = valueAfter("--optimize=", spellOutOptimization(word))) {
        variants.back().optimize = std::move(level);
    } else {
        fail("a variant takes -D, --target-env=, --target-spv=, -O, -Os and -O0, but not '{}'", word);
    }
}

std::string spellOutOptimization(const std::string& word) {
    if (word == "-O") return "--optimize=performance";
    if (word == "-Os") return "--optimize=size";
    return word == "-O0" ? "--optimize=none" : word;
}

}  // namespace shaderkiln
