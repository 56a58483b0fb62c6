#include "plugin/base/json.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

namespace shaderkiln {
namespace {

/// "line 3, column 14" of the byte at `offset`.
std::string placeIn(std::string_view text, size_t offset) {
    const std::string_view before = text.substr(0, offset);
    const size_t lineStart = before.rfind('\n') + 1;
    return formatText("line {}, column {}", std::ranges::count(before, '\n') + 1, before.size() - lineStart + 1);
}

/// The comma to blame if the parser stopped at `offset`, on a closing bracket.
std::optional<size_t> findTrailingComma(std::string_view text, size_t offset) {
    if (offset >= text.size() || (text[offset] != ']' && text[offset] != '}')) return std::nullopt;
    // Comments may stand in between, and hold commas too. The right one is that without which the parser gets further.
    constexpr int mostCandidates = 16;
    size_t comma = offset;
    for (int tried = 0; tried < mostCandidates && comma > 0; ++tried) {
        comma = text.rfind(',', comma - 1);
        if (comma == std::string_view::npos) break;
        std::string repaired(text);
        repaired[comma] = ' ';
        try {
            std::ignore = Json::parse(repaired, nullptr, true, true);
        } catch (const Json::parse_error& error) {
            if (error.byte <= offset + 1) continue;
        } catch (const Json::exception&) {
            break;
        }
        return comma;
    }
    return std::nullopt;
}

/// The library starts with its exception's name and the place.
std::string_view reasonIn(std::string_view what) {
    for (const std::string_view start : {"] ", " - "}) {
        if (const size_t at = what.find(start); at != std::string_view::npos) what.remove_prefix(at + start.size());
    }
    return what;
}

}  // namespace

Json parseJson(std::string_view text, std::string_view origin) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        fail("{}: the file is UTF-16; save it as UTF-8", origin);
    }
    try {
        return Json::parse(text, nullptr, true, true);
    } catch (const Json::parse_error& error) {
        const size_t offset = std::max<size_t>(error.byte, 1) - 1;
        if (const std::optional<size_t> comma = findTrailingComma(text, offset)) {
            fail("{}: {}: JSON allows no comma before '{}'; remove it", origin, placeIn(text, *comma), text[offset]);
        }
        fail("{}: {}: {}", origin, placeIn(text, offset), reasonIn(error.what()));
    } catch (const Json::exception& error) {
        fail("{}: {}", origin, reasonIn(error.what()));
    }
}

}  // namespace shaderkiln
