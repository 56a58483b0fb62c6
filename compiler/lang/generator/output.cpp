#include "compiler/lang/generator/output.hpp"

#include <cstdint>
#include <stdexcept>

#include "compiler/base/format.hpp"

namespace shaderkiln::generator {

std::string join(const Strings& items, std::string_view separator) {
    std::string joined;
    for (const std::string& item : items) appendItem(joined, item, separator);
    return joined;
}

std::string braced(const Strings& fields) {
    return "{" + join(fields) + "}";
}

Strings prefixed(std::string_view prefix, Strings names) {
    for (std::string& name : names) name.insert(0, prefix);
    return names;
}

size_t Tables::append(const std::string& type, std::string row) {
    Strings& rows = rows_[type];
    if (type != "char" && rows.size() == UINT16_MAX) throw std::runtime_error("too many rows of " + type);
    rows.push_back(std::move(row));
    return rows.size() - 1;
}

size_t Tables::place(const std::string& type, const Strings& rows) {
    const auto [entry, isNew] = places_.try_emplace({type, rows}, size(type));
    if (isNew) {
        for (const std::string& row : rows) append(type, row);
    }
    return entry->second;
}

size_t Tables::rowIndex(const std::string& type, const std::string& row) {
    return place(type, {row});
}

std::string Tables::row(const std::string& type, const std::string& row) {
    return formatText("{{{}}}", rowIndex(type, row));
}

std::string Tables::run(const std::string& type, const Strings& rows) {
    return rows.empty() ? "{}" : formatText("{{{}, {}}}", place(type, rows), rows.size());
}

std::string Tables::text(const std::string& text) {
    if (text.size() > UINT8_MAX) throw std::runtime_error("text too long: " + text);
    // Numbers rather than a literal, which MSVC limits to 64 KB.
    Strings characters;
    for (const char character : text) characters.push_back(std::to_string(character));
    return run("char", characters);
}

std::string Tables::source() const {
    std::string source;
    int number = 0;
    for (const auto& [type, rows] : rows_) {
        source += formatText("constexpr std::array<{}, {}> table{} = {{{{\n", type, rows.size(), number);
        source += join(rows, ",\n");
        source += formatText("}}}};\nstd::span<const {0}> rowsOf(Tag<{0}>) {{ return table{1}; }}\n", type, number++);
        source += formatText("template std::span<const {0}> table<{0}>();\n\n", type);
    }
    return source;
}

}  // namespace shaderkiln::generator
