#pragma once

#include <string>
#include <string_view>

namespace shaderkiln {

constexpr std::string_view withoutByteOrderMark(std::string_view text) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

/// With a byte order mark, or starting with an ASCII character in either byte order.
constexpr bool isUtf16(std::string_view text) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) return true;
    return text.size() >= 2 && (text[0] == '\0') != (text[1] == '\0');
}

constexpr bool isUtf8Continuation(char character) {
    return (static_cast<unsigned char>(character) & 0xC0U) == 0x80U;
}

constexpr bool isDigit(char character) {
    return character >= '0' && character <= '9';
}

constexpr char toLower(char character) {
    return character >= 'A' && character <= 'Z' ? static_cast<char>(character - 'A' + 'a') : character;
}

constexpr bool isIdentifierStart(char character) {
    return (toLower(character) >= 'a' && toLower(character) <= 'z') || character == '_';
}

constexpr bool isIdentifierPart(char character) {
    return isIdentifierStart(character) || isDigit(character);
}

inline std::string toLower(std::string_view text) {
    std::string lower(text);
    for (char& character : lower) character = toLower(character);
    return lower;
}

}  // namespace shaderkiln
