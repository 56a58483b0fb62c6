#pragma once

#include <CLI/CLI.hpp>
#include <algorithm>
#include <optional>

#include "plugin/base/failure.hpp"
#include "plugin/cli/item_lists.hpp"

/// The kinds of option that `shaderkiln` has, in CLI11's terms. A second source file would compile CLI11 again.
namespace shaderkiln {

inline constexpr const char* buildSystemGroup = "For build systems";

/// CLI11 has no words like `-Os`, and would take the word after an empty `--option=` for its value.
inline std::vector<std::string> normalize(std::vector<std::string> words) {
    for (std::string& word : words) word = spellOutOptimization(word);
    std::erase_if(words,
                  [](const std::string& word) { return word.starts_with("--") && word.find('=') == word.size() - 1; });
    std::ranges::reverse(words);
    return words;
}

inline void addRepeatable(CLI::App& app, const char* names, std::vector<std::string>& values, const char* type,
                          const char* help) {
    app.add_option(names, values, help)->allow_extra_args(false)->type_name(type);
}

inline CLI::Option* addText(CLI::App& app, const char* names, const char* type, const char* help,
                            const std::function<void(const std::string&)>& take) {
    return app.add_option_function<std::string>(names, take, help)->type_name(type)->take_last();
}

inline CLI::Option* addText(CLI::App& app, const char* names, std::optional<std::string>& value, const char* type,
                            const char* help) {
    return addText(app, names, type, help,
                   [&value](const std::string& text) { value = text.empty() ? std::nullopt : std::optional(text); });
}

using TakeItem = std::function<void(const std::string&)>;

inline TakeItem appendTo(std::vector<std::string>& values) {
    return [&values](const std::string& item) { values.push_back(item); };
}

inline CLI::Option* addEach(CLI::App& app, const char* names, const char* type, const char* help,
                            const TakeItem& take) {
    const auto takeAll = [take](const std::vector<std::string>& items) { std::ranges::for_each(items, take); };
    return app.add_option_function<std::vector<std::string>>(names, takeAll, help)->type_name(type);
}

/// One word that holds a list as CMake writes it, since a generator expression cannot repeat a flag.
inline void addCMakeList(CLI::App& app, const char* name, const char* help, const TakeItem& take) {
    addText(app, name, "A;B", help, [take](const std::string& list) {
        std::ranges::for_each(splitCMakeList(list), take);
    })->group(buildSystemGroup);
}

inline void addSwitch(CLI::App& app, const char* names, std::optional<bool>& value, const char* help) {
    app.add_flag_function(
        names, [&value](int64_t count) { value = count > 0; }, help);
}

template <typename Value>
void addChoice(CLI::App& app, const char* name, Value& value, const char* help,
               const std::vector<std::pair<std::string, Value>>& choices) {
    std::string names;
    for (const auto& choice : choices) appendItem(names, choice.first, "|");
    addText(app, name, names.c_str(), help, [=, &value](const std::string& text) {
        const auto found = std::ranges::find(choices, text, &std::pair<std::string, Value>::first);
        if (found == choices.end()) fail("{} is '{}', but must be one of {}", name, text, names);
        value = found->second;
    });
}

inline CLI::Option* addBuildSystemPath(CLI::App& app, const char* name, std::string& value, const char* help) {
    return app.add_option(name, value, help)->type_name("PATH")->group(buildSystemGroup);
}

/// `true`, `off`, `1` and their like.
inline std::optional<bool> parseSwitch(const std::string& text) {
    try {
        return CLI::detail::to_flag_value(text) > 0;
    } catch (const std::logic_error&) {
        return std::nullopt;
    }
}

/// For another value, CLI11 would throw the name of the function that could not read it.
inline void checkSwitches(const CLI::App& app, const std::vector<std::string>& words) {
    for (const std::string& word : words) {
        if (word == "--") return;
        const size_t equals = word.find('=');
        if (!word.starts_with("--") || equals == std::string::npos || equals + 1 == word.size()) continue;
        const std::string name = word.substr(0, equals);
        const CLI::Option* option = app.get_option_no_throw(name);
        if (option == nullptr || option->get_expected_max() != 0 || name == "--debug-info") continue;
        const std::string value = word.substr(equals + 1);
        if (!parseSwitch(value)) fail("{} is '{}', but takes only true or false, or no value", name, value);
    }
}

}  // namespace shaderkiln
