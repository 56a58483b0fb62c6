#include "compiler/diag/render.hpp"

#include <algorithm>

#include "compiler/base/text.hpp"

namespace shaderkiln {
namespace {

/// One source line, and the lines below it that point into it. A very long line is cut around the position.
class Excerpt {
public:
    Excerpt(SourceLoc loc, const Position& position) : number_(position.line) {
        constexpr size_t context = 120;
        const size_t column = std::min(static_cast<size_t>(position.column - 1), position.lineText.size());
        const size_t cut = column > context ? column - context : 0;
        line_ = position.lineText.substr(cut, 2 * context);
        caret_ = column - cut;
        start_ = {loc.offset - static_cast<uint32_t>(caret_)};
    }

    std::string source() const {
        std::string shown(line_);
        std::ranges::replace_if(
            shown, [](unsigned char character) { return character < ' ' && character != '\t'; }, '?');
        return formatText("{:5} | {}\n", number_, shown);
    }

    std::string underline(TextSpan span) const {
        const size_t indentation = std::min(line_.find_first_not_of(" \t"), line_.size());
        const size_t first = std::min(caret_, std::max(columnOf(span.begin), indentation));
        const size_t end = std::max(caret_ + 1, columnOf(span.end));
        std::string marker = paddingTo(first);
        for (size_t column = first; column < end; ++column) {
            if (column == caret_) {
                marker += '^';
            } else if (!isUtf8Continuation(line_[column])) {
                marker += '~';
            }
        }
        return formatText("      | {}\n", marker);
    }

    /// Empty unless the fix belongs in this line.
    std::string replacement(const Diagnostic::Fix& fix) const {
        if (fix.replaced.begin < start_ || fix.replaced.end > start_ + line_.size()) return "";
        const std::string_view firstLine = std::string_view(fix.text).substr(0, fix.text.find_first_of("\r\n"));
        return formatText("      | {}{}\n", paddingTo(columnOf(fix.replaced.begin)), firstLine);
    }

private:
    size_t columnOf(SourceLoc loc) const {
        return loc < start_ ? 0 : std::min<size_t>(loc.offset - start_.offset, line_.size());
    }

    std::string paddingTo(size_t column) const {
        std::string padding;
        for (const char character : line_.substr(0, column)) {
            if (!isUtf8Continuation(character)) padding += character == '\t' ? '\t' : ' ';
        }
        return padding;
    }

    int number_;
    std::string_view line_;
    size_t caret_ = 0;
    SourceLoc start_;
};

std::string renderAt(const Diagnostic& item, std::string_view kind, std::string_view message,
                     const SourceMap& sources) {
    if (!item.loc) return formatText("{}: {}\n", kind, message);
    const Position position = sources.position(item.loc);
    const Excerpt excerpt(sources.fileLoc(item.loc), position);
    return formatText("{}:{}:{}: {}: {}\n{}{}{}", position.file, position.line, position.column, kind, message,
                      excerpt.source(), excerpt.underline(spanOf(item, sources)),
                      item.fix ? excerpt.replacement(*item.fix) : "");
}

std::string includeChain(SourceLoc loc, const SourceMap& sources) {
    std::string chain;
    while (loc && (loc = sources.inclusionAt(loc).includedAt)) {
        const Position position = sources.position(loc);
        chain.insert(0, formatText("In file included from {}:{}:\n", position.file, position.line));
    }
    return chain;
}

/// From the outermost macro inwards.
std::vector<Diagnostic::Note> macroNotes(SourceLoc loc, const SourceMap& sources) {
    std::vector<Diagnostic::Note> notes;
    while (loc.isInMacro()) {
        const MacroExpansion& expansion = sources.expansionAt(loc);
        const SourceLoc before = expansion.spellings[loc.offset - expansion.start.offset];
        // The place of an option's macro says nothing, and differs between variants.
        if (expansion.macro && sources.inclusionAt(before).path == commandLinePath) {
            notes.push_back({{}, formatText("expanded from the macro '{}', which an option defines", expansion.macro)});
        } else if (expansion.macro) {
            notes.push_back({before, formatText("expanded from the macro '{}'", expansion.macro)});
        }
        loc = expansion.macro ? expansion.use : before;
    }
    std::ranges::reverse(notes);
    constexpr ptrdiff_t atEachEnd = 3;
    if (const ptrdiff_t hidden = std::ssize(notes) - 2 * atEachEnd; hidden > 1) {
        const auto gap = notes.erase(notes.begin() + atEachEnd, notes.end() - atEachEnd);
        notes.insert(gap, {{}, formatText("and from {} more macros", hidden)});
    }
    return notes;
}

}  // namespace

TextSpan spanOf(const Diagnostic& diagnostic, const SourceMap& sources) {
    if (!diagnostic.loc) return {};
    TextSpan span = sources.tokenAt(diagnostic.loc);
    const Inclusion* file = &sources.inclusionAt(span.begin);
    for (const SourceLoc end : {diagnostic.range.first, diagnostic.range.last}) {
        if (!end || &sources.inclusionAt(end) != file) continue;
        const TextSpan token = sources.tokenAt(end);
        span = {std::min(span.begin, token.begin), std::max(span.end, token.end)};
    }
    return span;
}

std::vector<Diagnostic::Note> notesOf(const Diagnostic& diagnostic, const SourceMap& sources) {
    std::vector<Diagnostic::Note> notes = macroNotes(diagnostic.loc, sources);
    notes.insert(notes.end(), diagnostic.notes.begin(), diagnostic.notes.end());
    return notes;
}

std::string renderDiagnostic(const Diagnostic& diagnostic, const SourceMap& sources) {
    return renderDiagnostic(diagnostic, sources, nameOf(diagnostic.id));
}

std::string renderDiagnostic(const Diagnostic& diagnostic, const SourceMap& sources, std::string_view name) {
    const std::string_view kind = diagnostic.severity == Severity::Error ? "error" : "warning";
    const std::string message = formatText("{} [{}]", diagnostic.message, name);
    std::string text = includeChain(diagnostic.loc, sources) + renderAt(diagnostic, kind, message, sources);
    for (const Diagnostic::Note& note : notesOf(diagnostic, sources))
        text += renderAt({.loc = note.loc}, "note", note.message, sources);
    return text;
}

}  // namespace shaderkiln
