#include "compiler/preprocess/printer.hpp"

#include <algorithm>

#include "compiler/base/text.hpp"

namespace shaderkiln {
namespace {

/// Whether two tokens that a macro brought together could be read as one.
bool wouldMerge(char last, char first) {
    constexpr std::string_view operators = "+-*/%<>=!&|^#";
    const auto isWordLike = [](char character) { return isIdentifierPart(character) || character == '.'; };
    if (isWordLike(last) && isWordLike(first))
        return (last != '.' || isDigit(first)) && (first != '.' || isDigit(last));
    return operators.find(last) != std::string_view::npos && operators.find(first) != std::string_view::npos;
}

}  // namespace

std::string printTokens(Preprocessor& preprocessor, const SourceMap& sources) {
    constexpr int mostBlankLines = 1000;
    std::string text;
    Position previous{.line = 1};
    Token last;
    for (Token token = preprocessor.next(); !token.is(TokenKind::End); last = token, token = preprocessor.next()) {
        const Position position = sources.position(token.loc);
        const bool sameFile = position.inclusion == previous.inclusion || !previous.inclusion;
        const bool renumbered = last.is(TokenKind::Directive) && last.spelling().starts_with("#line");
        int64_t lines = sameFile && !renumbered ? int64_t{position.line} - previous.line : 1;
        const bool ownLine = last.is(TokenKind::Directive) || (token.is(TokenKind::Directive) && !text.empty());
        lines = std::clamp<int64_t>(lines, ownLine ? 1 : 0, mostBlankLines);
        text.append(static_cast<size_t>(lines), '\n');

        const std::string_view spelling = token.spelling();
        const bool adjacent = sources.fileLoc(token.loc) == sources.fileLoc(last.loc) + last.spelling().size();
        if (lines > 0) {
            text += position.lineText.substr(0, position.lineText.find_first_not_of(" \t"));
        } else if (!text.empty() && (token.spaceBefore || (!adjacent && wouldMerge(text.back(), spelling[0])))) {
            text += ' ';
        }
        text += spelling;
        previous = position;
    }
    return text + '\n';
}

}  // namespace shaderkiln
