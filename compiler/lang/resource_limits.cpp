#include "compiler/lang/resource_limits.hpp"

#include <algorithm>
#include <charconv>

#include "compiler/base/format.hpp"
#include "compiler/base/hash.hpp"
#include "compiler/base/text.hpp"
#include "compiler/lang/tables.hpp"

namespace shaderkiln {
namespace {

std::string_view takeWord(std::string_view& text) {
    constexpr std::string_view space = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
    const std::string_view word = text.substr(0, text.find_first_of(space));
    text.remove_prefix(word.size());
    return word;
}

}  // namespace

std::optional<std::string> ResourceLimits::parse(std::string_view text) {
    if (isUtf16(text)) return "the limits are saved as UTF-16; save them as UTF-8";
    text = withoutByteOrderMark(text);
    for (std::string_view name = takeWord(text); !name.empty(); name = takeWord(text)) {
        const std::span<const lang::Word> words = lang::findWords(name, hashName(name));
        const auto limit = std::ranges::find(words, lang::WordKind::Limit, &lang::Word::kind);
        if (limit == words.end()) return formatText("'{}' is not the name of a limit", name);

        const std::string_view number = takeWord(text);
        const char* end = number.data() + number.size();
        const std::from_chars_result parsed = std::from_chars(number.data(), end, values_[limit->value]);
        if (parsed.ec != std::errc() || parsed.ptr != end) {
            return formatText("the limit '{}' needs an integer, not '{}'", name, number);
        }
    }
    return std::nullopt;
}

std::string ResourceLimits::text() const {
    std::string text;
    for (size_t index = 0; index < limitCount; ++index) {
        text += formatText("{} {}\n", lang::spell(lang::WordKind::Limit, index), values_[index]);
    }
    return text;
}

}  // namespace shaderkiln
