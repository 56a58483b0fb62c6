#include "compiler/preprocess/number.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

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
    const std::string lower = toLower(written);
    const auto* suffix = std::ranges::find_if(suffixes, [&](const Suffix& candidate) {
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

/// Whether a literal that no double can hold is too large, rather than too small.
bool isHuge(std::string_view digits) {
    const size_t exponentAt = std::min(digits.find_first_of("eE"), digits.size());
    const std::string_view mantissa = digits.substr(0, exponentAt);
    std::string_view exponentText = digits.substr(std::min(exponentAt + 1, digits.size()));
    if (exponentText.starts_with('+')) exponentText.remove_prefix(1);
    int exponent = 0;
    const char* end = exponentText.data() + exponentText.size();
    if (std::from_chars(exponentText.data(), end, exponent).ec == std::errc::result_out_of_range) {
        return !exponentText.starts_with('-');
    }
    const auto point = static_cast<int64_t>(std::min(mantissa.find('.'), mantissa.size()));
    return point - static_cast<int64_t>(mantissa.find_first_not_of("0.")) + exponent > 0;
}

NumberLiteral parseReal(std::string_view spelling) {
    NumberLiteral literal{.scalar = Scalar::Float};
    const char* end = spelling.data() + spelling.size();
    const std::from_chars_result parsed = std::from_chars(spelling.data(), end, literal.real);
    if (parsed.ec == std::errc::result_out_of_range) {
        literal.real = isHuge({spelling.data(), parsed.ptr}) ? std::numeric_limits<double>::infinity() : 0;
    }
    applySuffix(literal, {parsed.ptr, end});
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
