#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <variant>

#include "compiler/lang/stage.hpp"
#include "plugin/base/json.hpp"

/// A format names its keys once, in a function that takes either of these classes: `io.key("size", block.size)` writes
/// the member or reads it. So a reader cannot drift from its writer.
namespace shaderkiln {

/// Writes the text of `jsonText` without a tree, which takes ten times the memory of a manifest with thousands of
/// variants.
class JsonWriter {
public:
    static constexpr bool isReading = false;

    /// `keys` writes those of the outermost object.
    std::string document(const auto& keys) {
        enclose('{', '}', keys);
        return std::move(text_ += '\n');
    }

    void key(std::string_view name, const auto& value) { start(name).write(value); }
    /// Left out if it is zero or empty.
    template <typename Value>
    void optional(std::string_view name, const Value& value) {
        if (value != Value()) key(name, value);
    }
    /// For users' convenience: it follows from other keys, and is not read.
    void derived(std::string_view name, const auto& value) { key(name, value); }
    /// One of `words`, by its position.
    void word(std::string_view name, auto position, std::span<const std::string_view> words) {
        key(name, words[indexOf(position)]);
    }
    /// Whether to go on to a key that only a flag or an optional value asks for.
    static bool has(std::string_view /*name*/, const auto& flag) { return static_cast<bool>(flag); }

    void object(std::string_view name, const auto& keys) { start(name).enclose('{', '}', keys); }
    void objects(std::string_view name, const auto& items, const auto& keys) {
        start(name).enclose('[', ']', [&] {
            for (const auto& item : items) startLine().enclose('{', '}', [&] { keys(*this, item); });
        });
    }
    /// An object with a key for each item, which is that member of it. `value` gets the key and the item.
    void named(std::string_view name, const auto& items, auto member, const auto& value) {
        object(name, [&] {
            for (const auto& item : items) value(item.*member, item);
        });
    }

private:
    JsonWriter& startLine() {
        text_.append(std::exchange(isFirst_, false) ? "\n" : ",\n").append(2 * depth_, ' ');
        return *this;
    }
    JsonWriter& start(std::string_view name) {
        startLine().write(name);
        text_ += ": ";
        return *this;
    }
    void enclose(char opening, char closing, const auto& content) {
        text_ += opening;
        isFirst_ = true;
        ++depth_;
        content();
        --depth_;
        if (!std::exchange(isFirst_, false)) text_.append("\n").append(2 * depth_, ' ');
        text_ += closing;
    }

    void write(std::string_view text) {
        const auto isPlain = [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; };
        if (std::ranges::all_of(text, isPlain)) {
            text_.append("\"").append(text) += '"';
        } else {
            text_ += Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
        }
    }
    void write(const std::string& text) { write(std::string_view(text)); }
    void write(const char* text) { write(std::string_view(text)); }
    void write(bool truth) { text_ += truth ? "true" : "false"; }
    void write(std::integral auto number) { text_ += std::to_string(number); }
    void write(double number) { text_ += Json(number).dump(); }
    void write(Stage stage) { write(suffixOf(stage)); }
    void write(const std::optional<uint32_t>& number) { text_ += number ? std::to_string(*number) : "null"; }
    template <typename... Kinds>
    void write(const std::variant<Kinds...>& value) {
        std::visit([&](auto held) { write(held); }, value);
    }
    template <typename List>
        requires requires(const List& list) { list.begin(); }
    void write(const List& list) {
        enclose('[', ']', [&] {
            for (const auto& item : list) startLine().write(item);
        });
    }

    std::string text_;
    size_t depth_ = 0;
    bool isFirst_ = true;
};

/// A key that is missing leaves its member as it is, since keys are added within a format. A value of the wrong type
/// throws `Json::exception` or `Failure`.
class JsonReader {
public:
    static constexpr bool isReading = true;

    explicit JsonReader(const Json& object) : object_(&object) {}

    void key(std::string_view name, auto& value) {
        if (const Json* json = find(name)) read(*json, value);
    }
    void optional(std::string_view name, auto& value) { key(name, value); }
    static void derived(std::string_view /*name*/, const auto& /*value*/) {}
    template <typename Position>
    void word(std::string_view name, Position& position, std::span<const std::string_view> words) {
        std::string text(words[indexOf(position)]);
        key(name, text);
        const auto found = std::ranges::find(words, text);
        if (found == words.end()) fail("'{}' is no known {}", text, name);
        position = static_cast<Position>(found - words.begin());
    }
    bool has(std::string_view name, bool& flag) const { return flag = find(name) != nullptr; }
    template <typename Value>
    bool has(std::string_view name, std::optional<Value>& value) const {
        if (find(name) != nullptr) value.emplace();
        return value.has_value();
    }

    void object(std::string_view name, const auto& keys) {
        const Json* outer = object_;
        if ((object_ = find(name))) keys();
        object_ = outer;
    }
    void objects(std::string_view name, auto& items, const auto& keys) {
        const Json* list = find(name);
        if (list == nullptr) return;
        items.resize(list->size());
        for (size_t index = 0; index < items.size(); ++index) {
            JsonReader inner(list->at(index));
            keys(inner, items[index]);
        }
    }
    void named(std::string_view name, auto& items, auto member, const auto& value) {
        object(name, [&] {
            for (const auto& entry : object_->items()) {
                items.emplace_back().*member = entry.key();
                value(entry.key(), items.back());
            }
        });
    }

private:
    const Json* find(std::string_view name) const {
        const auto found = object_->find(name);
        return found == object_->end() ? nullptr : &*found;
    }

    static void read(const Json& json, auto& value) { json.get_to(value); }
    static void read(const Json& json, Stage& stage) {
        const std::optional<Stage> named = stageNamed(json.get<std::string>());
        if (!named) fail("{} is no stage", json.dump());
        stage = *named;
    }
    static void read(const Json& json, StageSet& stages) {
        for (const Json& item : json) {
            Stage stage{};
            read(item, stage);
            stages.add(stage);
        }
    }
    static void read(const Json& json, std::optional<uint32_t>& number) {
        if (!json.is_null()) number = json.get<uint32_t>();
    }
    template <typename List>
        requires std::same_as<typename List::value_type, std::optional<uint32_t>>
    static void read(const Json& json, List& numbers) {
        if constexpr (requires { numbers.resize(0); }) numbers.resize(json.size());
        for (size_t index = 0; index < numbers.size(); ++index) read(json.at(index), numbers[index]);
    }
    static void read(const Json& json, std::variant<bool, int64_t, uint64_t, double>& value) {
        switch (json.type()) {
            case Json::value_t::boolean: value = json.get<bool>(); break;
            case Json::value_t::number_integer: value = json.get<int64_t>(); break;
            case Json::value_t::number_unsigned: value = json.get<uint64_t>(); break;
            // JSON has no infinity and no NaN.
            default: value = json.is_null() ? std::numeric_limits<double>::quiet_NaN() : json.get<double>();
        }
    }

    const Json* object_;
};

}  // namespace shaderkiln
