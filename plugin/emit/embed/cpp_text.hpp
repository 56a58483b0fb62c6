#pragma once

#include <set>
#include <string>
#include <string_view>

/// Users' names and text, made safe for C++, and so for C.
namespace shaderkiln {

/// Replaces punctuation with `_` and a byte outside ASCII with its number, and appends `_` to a keyword or a common
/// macro.
std::string cppIdentifier(std::string_view name);

/// With its quotes. It is plain ASCII, and means the same bytes to every compiler.
std::string cppString(std::string_view text);

/// Hands out distinct identifiers within one C++ scope.
class CppScope {
public:
    CppScope() = default;
    CppScope(std::initializer_list<std::string> taken) : taken_(taken) {}

    std::string declare(std::string_view name);

private:
    std::set<std::string> taken_;
};

/// No list has all the macros that a game defines. So each of the names that is in capitals, as macros are, is
/// undefined for the length of `code`.
std::string shieldedFromMacros(std::string_view code, const std::set<std::string>& names);

/// Moves every line right by four spaces.
std::string indented(std::string_view lines);

}  // namespace shaderkiln
