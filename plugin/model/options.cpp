#include "plugin/model/options.hpp"

#include <algorithm>

#include "plugin/base/encoding.hpp"
#include "plugin/base/text.hpp"
#include "plugin/model/option_parsers.hpp"

namespace shaderkiln {
namespace {

std::string keyOf(const OptionValue& value) {
    std::string key = encode(value.text, uint64_t{value.inner.size()});
    for (const OptionValue& inner : value.inner) key += encode(std::string(inner.option->name)) + keyOf(inner);
    return key;
}

std::string readFileOf(const OptionValue& value, SourceFiles& files) {
    try {
        return files.readRequired(value.text);
    } catch (const Failure& failure) {
        if (value.option->choices.empty()) throw;
        fail("{}; name a file, or one of {}", failure.what(), listOf(split(value.option->choices, ',')));
    }
}

OptionValue withContent(const OptionValue& value, SourceFiles& files) {
    const std::string text = readFileOf(value, files);
    if (isUtf16(text)) fail("'{}' is saved as UTF-16; save it as UTF-8", value.text);
    return {value.option, std::string(withoutByteOrderMark(text))};
}

/// Keeps, beside the settings, the values that have made them. Those are the cache key.
class OptionMerger {
public:
    explicit OptionMerger(SourceFiles& files) : files_(files), keys_(allOptions().size()) {}

    void apply(const OptionValue& value) {
        if (value.option->type != OptionType::File || value.option->hasBuiltIn(value.text)) return set(value);
        const OptionValue content = withContent(value, files_);
        try {
            set(content);
        } catch (const Failure& failure) {
            fail("{}: {}", value.text, failure.what());
        }
    }

    Settings finish() {
        settings_.contentKey = Digest::of(encode(keys_));
        return std::move(settings_);
    }

private:
    void set(const OptionValue& value) {
        const Option& option = *value.option;
        option.set(settings_, value);
        if (!option.changesOutputs) return;
        std::string& key = keys_[static_cast<size_t>(&option - allOptions().data())];
        if (option.merge == Merge::Replace) key.clear();
        // A switch that is off has the key of one that was never given.
        if (!option.isSwitch() || value.isOn()) key += keyOf(value);
    }

    SourceFiles& files_;
    Settings settings_;
    std::vector<std::string> keys_;  ///< For each option.
};

}  // namespace

std::string Option::allFlags() const {
    std::string dashed(name);
    std::ranges::replace(dashed, '_', '-');
    return flags.empty() ? "--" + dashed : std::string(flags);
}

std::string Option::longFlag() const {
    return std::string(split(allFlags(), ',').back());
}

std::string Option::cmakeKeyword() const {
    return keyword.empty() ? toUpper(name) : std::string(keyword);
}

bool Option::hasBuiltIn(std::string_view text) const {
    const std::vector<std::string_view> names = split(choices, ',');
    return !text.empty() && std::ranges::count(names, text) != 0;
}

const Option* findOption(std::string_view name) {
    const std::span<const Option> options = allOptions();
    const auto found = std::ranges::find(options, name, &Option::name);
    return found != options.end() ? &*found : nullptr;
}

OptionValue optionValue(const Option& option, std::string text, std::string_view folder) {
    const bool isBareProgram = option.type == OptionType::Program && folderOf(text).empty();
    if (option.isPath() && !isBareProgram && !option.hasBuiltIn(text) && !text.starts_with("@source_dir@"))
        return {&option, joinPath(folder, text)};
    if (option.type != OptionType::Exclusion) return {&option, std::move(text)};

    OptionValue exclusion{&option};
    for (const std::string_view test : splitOutsideBrackets(text))
        exclusion.inner.push_back(
            {&option, std::string(test.substr(std::min(test.find_first_not_of(' '), test.size())))});
    return exclusion;
}

OptionValue optionValue(std::string_view name, std::string text, std::string_view folder) {
    return optionValue(*findOption(name), std::move(text), folder);
}

Settings mergeOptions(const OptionList& values, SourceFiles& files) {
    OptionMerger merger(files);
    for (const Option& option : allOptions()) {
        if (!option.byDefault.empty()) merger.apply({&option, std::string(option.byDefault)});
    }
    // A build system's level comes before every chosen one, wherever it stands.
    for (const OptionValue& value : values) {
        if (value.option->name == "default_optimize") merger.apply(optionValue("optimize", value.text));
    }
    for (const OptionValue& value : values) merger.apply(value);
    return merger.finish();
}

}  // namespace shaderkiln
