#include "compiler/diag/source_map.hpp"

#include <algorithm>

#include "compiler/base/byte_scan.hpp"
#include "compiler/base/text.hpp"

namespace shaderkiln {
namespace {

/// The physical line, from 1, that holds `loc`.
uint32_t physicalLine(const Inclusion& inclusion, SourceLoc loc) {
    std::vector<uint32_t>& starts = inclusion.lineStarts;
    const std::string_view text = inclusion.text;
    if (starts.empty()) {
        starts.push_back(0);
        const char* end = text.data() + text.size();
        for (const char* at = text.data(); (at = bytes::findFirst<'\n', '\r'>(at, end)) != end;) {
            at += std::string_view(at, end).starts_with("\r\n") ? 2 : 1;
            starts.push_back(static_cast<uint32_t>(at - text.data()));
        }
    }
    const uint32_t offset = loc.offset - inclusion.start.offset;
    return static_cast<uint32_t>(std::ranges::upper_bound(starts, offset) - starts.begin());
}

/// Near enough to the lexer's view for an underline.
size_t tokenLength(std::string_view text) {
    if (text.empty() || text[0] == '\n' || text[0] == '\r') return 0;
    const auto continues = [first = text[0]](char next) {
        if (isIdentifierPart(first)) return isIdentifierPart(next) || (isDigit(first) && next == '.');
        if (std::string_view("+-*/%<>=!&|^").find(first) != std::string_view::npos) return next == '=' || next == first;
        return isUtf8Continuation(next);
    };
    return static_cast<size_t>(std::find_if_not(text.begin() + 1, text.end(), continues) - text.begin());
}

}  // namespace

const Inclusion& SourceMap::add(std::string path, std::string_view text, SourceLoc includedAt) {
    inclusions_.push_back({.path = std::move(path), .text = text, .start = next_, .includedAt = includedAt});
    next_ = next_ + (text.size() + 1);  // The end of the file has a location too.
    return inclusions_.back();
}

size_t SourceMap::indexAt(SourceLoc loc) const {
    const auto after = std::ranges::upper_bound(inclusions_, loc, {}, &Inclusion::start);
    return static_cast<size_t>(after - inclusions_.begin()) - 1;
}

void SourceMap::renumber(SourceLoc directiveEnd, int line, int sourceString, std::string name) {
    Inclusion& inclusion = inclusions_[indexAt(directiveEnd)];
    const uint32_t next = physicalLine(inclusion, directiveEnd) + 1;
    // The later source strings are known already.
    const auto later =
        std::ranges::lower_bound(inclusion.renumberings, next, {}, &Inclusion::Renumbering::physicalLine);
    inclusion.renumberings.insert(later, {next, line, sourceString, std::move(name)});
}

void SourceMap::beginString(SourceLoc file, size_t bytesLeft, int sourceString, std::string name) {
    Inclusion& inclusion = inclusions_[indexAt(file)];
    const SourceLoc start = inclusion.start + (inclusion.text.size() - std::min(bytesLeft, inclusion.text.size()));
    inclusion.renumberings.push_back({physicalLine(inclusion, start), 1, sourceString, std::move(name)});
}

const MacroExpansion& SourceMap::expansionAt(SourceLoc loc) const {
    return *std::prev(std::ranges::upper_bound(expansions_, loc, {}, &MacroExpansion::start));
}

SourceLoc SourceMap::fileLoc(SourceLoc loc) const {
    // Macros can be nested very deeply, so no chain is followed twice.
    SourceLoc outermost = loc;
    while (outermost.isInMacro()) {
        const MacroExpansion& expansion = expansionAt(outermost);
        outermost = expansion.outermostUse ? expansion.outermostUse : expansion.use;
    }
    while (loc.isInMacro()) {
        const MacroExpansion& expansion = expansionAt(loc);
        if (std::exchange(expansion.outermostUse, outermost)) break;
        loc = expansion.use;
    }
    return outermost;
}

SourceLoc SourceMap::spellingLoc(SourceLoc loc) const {
    while (loc.isInMacro()) {
        const MacroExpansion& expansion = expansionAt(loc);
        loc = expansion.spellings[loc.offset - expansion.start.offset];
    }
    return loc;
}

std::string_view SourceMap::textFrom(SourceLoc loc) const {
    loc = fileLoc(loc);
    const Inclusion& inclusion = inclusions_[indexAt(loc)];
    return inclusion.text.substr(loc.offset - inclusion.start.offset);
}

TextSpan SourceMap::tokenAt(SourceLoc loc) const {
    loc = fileLoc(loc);
    return {loc, loc + tokenLength(textFrom(loc))};
}

Position SourceMap::position(SourceLoc loc) const {
    if (!loc) return {};
    loc = fileLoc(loc);
    const Inclusion& inclusion = inclusions_[indexAt(loc)];
    const uint32_t line = physicalLine(inclusion, loc);
    const uint32_t lineStart = inclusion.lineStarts[line - 1];
    const uint32_t nextStart = line < inclusion.lineStarts.size() ? inclusion.lineStarts[line] : UINT32_MAX;
    std::string_view lineText = inclusion.text.substr(lineStart, nextStart - lineStart);
    while (lineText.ends_with('\n') || lineText.ends_with('\r')) lineText.remove_suffix(1);

    Position position{.inclusion = &inclusion,
                      .file = inclusion.path,
                      .isNamed = !inclusion.path.empty(),
                      .line = static_cast<int>(line),
                      .column = static_cast<int>(loc.offset - inclusion.start.offset - lineStart) + 1,
                      .lineText = lineText};
    const auto after =
        std::ranges::upper_bound(inclusion.renumberings, line, {}, &Inclusion::Renumbering::physicalLine);
    if (after != inclusion.renumberings.begin()) {
        const Inclusion::Renumbering& latest = *std::prev(after);
        position.line = static_cast<int>(static_cast<uint32_t>(latest.line) + (line - latest.physicalLine));
        position.sourceString = latest.sourceString;
        position.isNamed = !latest.name.empty();
        if (position.isNamed) position.file = latest.name;
    }
    return position;
}

}  // namespace shaderkiln
