#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace shaderkiln::generator {

using Strings = std::vector<std::string>;

std::string join(const Strings& items, std::string_view separator = ", ");

/// A braced initializer.
std::string braced(const Strings& fields);
Strings prefixed(std::string_view prefix, Strings names);

/// The generated tables, each row as its C++ initializer. See `table_refs.hpp` for the references between them.
class Tables {
public:
    /// Appends a row, and returns its index.
    size_t append(const std::string& type, std::string row);
    /// A `Row` for an equal row, which is appended if it is new.
    std::string row(const std::string& type, const std::string& row);
    size_t rowIndex(const std::string& type, const std::string& row);
    /// A `Run` for an equal run, which is appended if it is new.
    std::string run(const std::string& type, const Strings& rows);
    std::string text(const std::string& text);

    size_t size(const std::string& type) { return rows_[type].size(); }
    std::string source() const;

private:
    size_t place(const std::string& type, const Strings& rows);

    std::map<std::string, Strings> rows_;
    std::map<std::pair<std::string, Strings>, size_t> places_;
};

}  // namespace shaderkiln::generator
