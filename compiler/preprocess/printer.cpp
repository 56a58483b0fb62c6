#include "compiler/preprocess/printer.hpp"

#include <algorithm>

#include "compiler/base/text.hpp"

namespace shaderkiln {
namespace {

/// Whether the lexer would read on from `last` into a token that starts with `next`.
bool wouldMerge(const Token& last, char next) {
    const std::string_view spelling = last.spelling();
    if (last.is(TokenKind::Identifier)) return isIdentifierPart(next);
    if (last.is(TokenKind::Number)) {
        const bool isSign = next == '+' || next == '-';
        return isIdentifierPart(next) || next == '.' || (isSign && toLower(spelling.back()) == 'e');
    }
    if (last.is(TokenKind::Dot)) return isDigit(next);
    if (last.is(TokenKind::Slash) && (next == '/' || next == '*')) return true;
    return std::ranges::any_of(punctuation, [&](const auto& longer) {
        return std::string_view(longer.data()).starts_with(spelling) && longer[spelling.size()] == next;
    });
}

class Printer {
public:
    Printer(Preprocessor& preprocessor, const SourceMap& sources) : preprocessor_(preprocessor), sources_(sources) {}

    std::string print() && {
        for (;;) {
            const Token token = preprocessor_.next();
            for (const Preprocessor::KeptDirective& directive : preprocessor_.takeDirectives()) write(directive);
            if (token.is(TokenKind::End)) break;
            write(token);
        }
        if (text_.empty() || !atLineStart()) text_ += '\n';
        if (preprocessor_.impliesIncludeExtension()) enableFileNames();
        return std::move(text_);
    }

private:
    bool atLineStart() const { return text_.empty() || text_.back() == '\n'; }

    void endLine() {
        if (atLineStart()) return;
        text_ += '\n';
        ++line_;
    }

    void moveTo(const Position& position) {
        // The preamble has no lines of its own.
        if (position.inclusion->path == commandLinePath) return;
        constexpr int mostBlankLines = 1000;
        const int64_t lines = position.line - line_;
        if (lines < 0 && !atLineStart()) return;
        if (lines < 0 || (lines > mostBlankLines && !text_.empty())) {
            endLine();
            text_ += preprocessor_.lineDirective(position.line) + '\n';
        } else {
            text_.append(static_cast<size_t>(lines), '\n');
        }
        line_ = position.line;
    }

    void write(const Preprocessor::KeptDirective& directive) {
        endLine();
        if (directive.loc) moveTo(sources_.position(directive.loc));
        if (directive.text.starts_with("#version")) version_ = {text_.size(), directive.text.size()};
        text_ += directive.text + '\n';
        line_ = directive.nextLine ? *directive.nextLine : line_ + 1;
    }

    void write(const Token& token) {
        const Position position = sources_.position(token.loc);
        moveTo(position);
        if (atLineStart()) {
            text_ += position.lineText.substr(0, position.lineText.find_first_not_of(" \t"));
        } else if (token.spaceBefore || wouldMerge(last_, token.spelling()[0])) {
            text_ += ' ';
        }
        text_ += token.spelling();
        last_ = token;
    }

    /// As glslc does, for the compilers that take a name in `#line` only under an extension.
    void enableFileNames() {
        const auto [start, length] = version_;
        const Position first = sources_.position(preprocessor_.startOfUnit());
        const std::string heading =
            formatText("{}{}#extension GL_GOOGLE_include_directive : enable\n{}\n", text_.substr(start, length),
                       length == 0 ? "" : "\n", preprocessor_.lineDirective(1, &first));
        text_.erase(start, length).insert(0, heading);
    }

    Preprocessor& preprocessor_;
    const SourceMap& sources_;
    std::string text_;
    int64_t line_ = 1;  ///< The number that a compile of the text gives to its last line.
    Token last_;
    std::pair<size_t, size_t> version_;  ///< Where that directive starts in the text, and its length.
};

}  // namespace

std::string printTokens(Preprocessor& preprocessor, const SourceMap& sources) {
    return Printer(preprocessor, sources).print();
}

}  // namespace shaderkiln
