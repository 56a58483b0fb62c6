#include "compiler/preprocess/number.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <string>

#include "compiler/base/text.hpp"

namespace shaderkiln {
namespace {

struct Suffix {
    std::array<char, 3> spelling;
    Scalar scalar;
};

constexpr auto suffixes = std::to_array<Suffix>({
    {{"u"}, Scalar::Uint},
    {{"l"}, Scalar::Int64},
    {{"ul"}, Scalar::Uint64},
    {{"s"}, Scalar::Int16},
    {{"us"}, Scalar::Uint16},
    {{"f"}, Scalar::Float},
    {{"lf"}, Scalar::Double},
    {{"hf"}, Scalar::Float16},
});

void applySuffix(NumberLiteral& literal, std::string_view written) {
    if (written.empty()) return;
    const std::string lower = toLower(written.substr(0, 3));
    const auto suffix = std::ranges::find_if(suffixes, [&](const Suffix& candidate) {
        return lower == candidate.spelling.data() && isFloating(candidate.scalar) == isFloating(literal.scalar);
    });
    if (suffix == suffixes.end()) {
        literal.problem = lower == "f" ? "a floating-point literal needs a decimal point or an exponent"
                                       : "the number has a digit or a suffix that it may not have";
        return;
    }
    literal.scalar = suffix->scalar;
    literal.hasSuffix = true;
    literal.mixesCase = written == "lF" || written == "Lf";
}

/// `digits` times ten to the `exponent`, correctly rounded.
double decimalValue(const std::string& digits, int64_t exponent) {
    // Clinger, How to Read Floating Point Numbers Accurately: if both parts are exact, so is one operation on them.
    constexpr size_t exactDigits = 15;
    constexpr int64_t exactPowers = 22;
    if (digits.size() <= exactDigits && std::abs(exponent) <= exactPowers) {
        double whole = 0;
        for (const char digit : digits) whole = whole * 10 + (digit - '0');
        double power = 1;
        for (int64_t count = std::abs(exponent); count > 0; --count) power *= 10;
        return exponent < 0 ? whole / power : whole * power;
    }
    // Apple's library lacks `from_chars` for a double. Without a point, the host's locale has no say in `strtod`.
    return std::strtod((digits + 'e' + std::to_string(exponent)).c_str(), nullptr);
}

NumberLiteral parseReal(std::string_view rest) {
    std::string digits;
    int64_t exponent = 0;
    for (bool isFraction = false; !rest.empty() && (isDigit(rest[0]) || (rest[0] == '.' && !isFraction));
         rest.remove_prefix(1)) {
        if (rest[0] != '.') digits += rest[0];
        if (isFraction) --exponent;
        isFraction |= rest[0] == '.';
    }
    const size_t sign = rest.size() > 1 && (rest[1] == '+' || rest[1] == '-') ? 1 : 0;
    if (rest.size() > 1 + sign && toLower(rest[0]) == 'e' && isDigit(rest[1 + sign])) {
        const bool isNegative = rest[1] == '-';
        constexpr int64_t beyondAnyDouble = 100'000;
        int64_t written = 0;
        for (rest.remove_prefix(1 + sign); !rest.empty() && isDigit(rest[0]); rest.remove_prefix(1))
            written = std::min(written * 10 + (rest[0] - '0'), beyondAnyDouble);
        exponent += isNegative ? -written : written;
    }
    NumberLiteral literal{.scalar = Scalar::Float, .real = decimalValue(digits, exponent)};
    applySuffix(literal, rest);
    return literal;
}

}  // namespace

NumberLiteral parseNumber(std::string_view spelling) {
    const bool hexadecimal = spelling.starts_with("0x") || spelling.starts_with("0X");
    const auto marksReal = [](char character) { return character == '.' || toLower(character) == 'e'; };
    if (!hexadecimal && std::ranges::any_of(spelling, marksReal)) return parseReal(spelling);

    NumberLiteral literal;
    const int base = hexadecimal ? 16 : spelling.starts_with('0') ? 8 : 10;
    const char* end = spelling.data() + spelling.size();
    const std::from_chars_result parsed =
        std::from_chars(spelling.data() + (hexadecimal ? 2 : 0), end, literal.integer, base);
    applySuffix(literal, {parsed.ptr, end});
    const uint32_t bits = bitWidth(literal.scalar);
    if (parsed.ec == std::errc::invalid_argument) {
        literal.problem = "a hexadecimal literal needs digits";
    } else if (parsed.ec == std::errc::result_out_of_range || (bits < 64 && literal.integer >> bits != 0)) {
        literal.problem = "the literal does not fit in its type";
    }
    return literal;
}

}  // namespace shaderkiln
