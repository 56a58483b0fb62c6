#include "plugin/model/item_words.hpp"

#include "plugin/base/failure.hpp"
#include "plugin/base/text.hpp"

namespace shaderkiln {
namespace {

/// The value of one of the options in `names`, if `word` is such a flag.
std::optional<OptionValue> parseFlag(const std::string& word, std::span<const std::string_view> names) {
    const std::string spelled = word.starts_with("-D") ? "--define=" + word.substr(2) : spellOutOptimization(word);
    for (const std::string_view name : names) {
        const std::string start = findOption(name)->longFlag() + '=';
        if (spelled.starts_with(start)) return optionValue(name, spelled.substr(start.size()));
    }
    return std::nullopt;
}

}  // namespace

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

void addSourceWord(std::vector<SourceOptions>& sources, const std::string& word, std::string_view folder) {
    if (!word.starts_with("-D") && !word.starts_with("--")) return sources.push_back({joinPath(folder, word)});
    if (sources.empty()) fail("'{}' must follow the source that it is for", word);
    std::optional<OptionValue> value = parseFlag(word, optionsOfSource);
    if (!value) fail("a source takes --stage= and -D, but not '{}'", word);
    sources.back().options.push_back(std::move(*value));
}

void addOptionText(OptionList& values, const Option& option, const std::string& text, std::string_view folder) {
    if (option.type != OptionType::Variant) return values.push_back(optionValue(option, text, folder));
    for (const std::string& word : splitBeforeOptions(text)) {
        if (!word.starts_with('-')) {
            values.push_back({&option, word});
            continue;
        }
        if (values.empty() || values.back().option != &option)
            fail("'{}' must follow the name of the variant that it is for", word);
        std::optional<OptionValue> value = parseFlag(word, optionsOfVariant);
        if (!value) fail("a variant takes -D, --target-env=, --target-spv=, -O, -Os and -O0, but not '{}'", word);
        values.back().inner.push_back(std::move(*value));
    }
}

std::string spellOutOptimization(const std::string& word) {
    if (word == "-O") return "--optimize=performance";
    if (word == "-Os") return "--optimize=size";
    return word == "-O0" ? "--optimize=none" : word;
}

}  // namespace shaderkiln
