#include "compiler/diag/render.hpp"

#include <algorithm>
#include <cctype>

namespace shaderkiln {
namespace {

bool isWordCharacter(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

bool isUtf8Continuation(char character) {
    return (static_cast<unsigned char>(character) & 0xC0U) == 0x80U;
}

/// The source line with the word at the position underlined. A very long line is cut around the position.
std::string excerpt(const Position& position) {
    constexpr size_t context = 120;
    std::string_view line = position.lineText;
    size_t column = std::min(static_cast<size_t>(position.column - 1), line.size());
    const size_t cut = column > context ? column - context : 0;
    line = line.substr(cut, 2 * context);
    column -= cut;

    std::string shown(line);
    std::ranges::replace_if(
        shown, [](unsigned char character) { return character < ' ' && character != '\t'; }, '?');
    std::string marker;
    for (const char character : line.substr(0, column)) {
        if (!isUtf8Continuation(character)) marker += character == '\t' ? '\t' : ' ';
    }
    const std::string_view rest = line.substr(column);
    const auto wordLength = static_cast<size_t>(std::ranges::find_if_not(rest, isWordCharacter) - rest.begin());
    marker += '^';
    marker.append(std::max<size_t>(wordLength, 1) - 1, '~');
    return formatText("{:5} | {}\n      | {}\n", position.line, shown, marker);
}

std::string renderAt(SourceLoc loc, std::string_view kind, std::string_view message, const SourceMap& sources) {
    if (!loc) return formatText("{}: {}\n", kind, message);
    const Position position = sources.position(loc);
    return formatText("{}:{}:{}: {}: {}\n", position.file, position.line, position.column, kind, message) +
           excerpt(position);
}

std::string includeChain(SourceLoc loc, const SourceMap& sources) {
    std::string chain;
    while (loc && (loc = sources.position(loc).inclusion->includedAt)) {
        const Position position = sources.position(loc);
        chain.insert(0, formatText("In file included from {}:{}:\n", position.file, position.line));
    }
    return chain;
}

}  // namespace

std::string renderDiagnostic(const Diagnostic& diagnostic, const SourceMap& sources) {
    return renderDiagnostic(diagnostic, sources, nameOf(diagnostic.id));
}

std::string renderDiagnostic(const Diagnostic& diagnostic, const SourceMap& sources, std::string_view name) {
    const std::string_view kind = diagnostic.severity == Severity::Error ? "error" : "warning";
    const std::string message = formatText("{} [{}]", diagnostic.message, name);
    std::string text = includeChain(diagnostic.loc, sources) + renderAt(diagnostic.loc, kind, message, sources);
    for (const Diagnostic::Note& note : diagnostic.notes) text += renderAt(note.loc, "note", note.message, sources);
    return text;
}

}  // namespace shaderkiln
