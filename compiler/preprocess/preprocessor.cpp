#include "compiler/preprocess/preprocessor.hpp"

#include <algorithm>

#include "compiler/base/input_limits.hpp"
#include "compiler/base/text.hpp"

namespace shaderkiln {

std::string spell(std::span<const Token> tokens) {
    std::string text;
    for (const Token& token : tokens) {
        if (token.spaceBefore && !text.empty()) text += ' ';
        text += token.spelling();
    }
    return text;
}

Preprocessor::Preprocessor(Workspace& workspace, IncludeSearch& includes, Dialect& dialect, Purpose purpose)
    : workspace_(workspace),
      diagnostics_(workspace.diagnostics),
      includes_(includes),
      dialect_(dialect),
      purpose_(purpose) {}

void Preprocessor::pushFile(std::string path, std::string_view text, std::string identity, SourceLoc includedAt) {
    const bool tooLarge = workspace_.sources.totalBytes() + text.size() > input_limits::sourceBytes;
    const bool utf16 = isUtf16(text);
    text = tooLarge || utf16 ? "" : withoutByteOrderMark(text);
    const Inclusion& inclusion = workspace_.sources.add(std::move(path), text, includedAt);
    if (utf16) diagnostics_.fatal(inclusion.start, Diag::Encoding, "the file is saved as UTF-16; save it as UTF-8");
    if (tooLarge) {
        diagnostics_.fatal(inclusion.start, Diag::InputLimit, "the sources are larger than {} MB",
                           input_limits::sourceBytes >> 20U);
    }
    files_.push_back(
        {&inclusion, Lexer(text, inclusion.start, workspace_, dialect_), std::move(identity), conditionals_.size()});
    lexer_ = &files_.back().lexer;
}

void Preprocessor::pushText(std::string path, std::string text) {
    pushFile(std::move(path), workspace_.texts.emplace_back(std::move(text)), {}, {});
}

void Preprocessor::pushPredefinitions(std::span<const MacroOption> own) {
    std::vector<MacroOption> macros = workspace_.options.macros;
    macros.insert(macros.end(), own.begin(), own.end());
    std::string text;
    for (const MacroOption& macro : macros) {
        // The final space keeps a backslash in the value from joining two lines.
        std::string line =
            macro.value ? formatText("#define {} {} ", macro.name, *macro.value) : formatText("#undef {} ", macro.name);
        std::ranges::replace(line, '\n', ' ');
        std::ranges::replace(line, '\r', ' ');
        // A later option overrides an earlier one.
        if (macro.value && !macro.name.starts_with("GL_")) {
            text += formatText("#undef {}\n", line.substr(8, line.find_first_of("( ", 8) - 8));
        }
        text += line + '\n';
    }
    commandLine_ = {static_cast<uint32_t>(workspace_.sources.totalBytes())};
    commandLineEnd_ = commandLine_ + text.size();
    text += workspace_.options.preamble;
    if (!text.empty()) pushText(std::string(commandLinePath), std::move(text));
}

void Preprocessor::start(std::string path, std::string text, std::optional<Stage> stage,
                         std::span<const MacroOption> macros) {
    const CompileOptions& options = workspace_.options;
    stage_ = stage;
    // Until `#version` has been read, a backslash continues a comment, as in all recent versions.
    dialect_ = Dialect({460, Profile::Core}, stage.value_or(Stage::Vertex), options.target);
    pushText(std::move(path), std::move(text));
    startOfUnit_ = files_.back().inclusion->start;

    // Look ahead quietly: until the version is known, it is not known what is an error.
    const Lexer atStart = *lexer_;
    lexer_->setSkipping(true);
    Token first = lexer_->nextInLine();
    const bool onFirstLine = !first.is(TokenKind::Newline);
    while (first.is(TokenKind::Newline)) first = lexer_->nextInLine();
    if (first.is(TokenKind::Hash) && lexer_->nextInLine().isWord("version")) {
        lexer_->setSkipping(false);
        const Tokens& line = restOfLine();
        version(first.loc, line);
        // GLSL ES 3.20 §3.3
        if (!onFirstLine && dialect_.has(Feature::VersionOnFirstLine)) {
            diagnostics_.lapse(first.loc, Diag::Version, "in GLSL ES, '#version' must be on the first line");
        }
        if (const std::optional<Token> token = passOn(first.loc, "version", line)) pending_.push_back(*token);
    } else {
        *lexer_ = atStart;
        adoptVersion(startOfUnit_, options.defaultVersion);
    }
    pushPredefinitions(macros);
}

void Preprocessor::refuseMoreTokens(SourceLoc loc) {
    diagnostics_.fatal(loc, Diag::InputLimit, "the source and its macros come to more than {} tokens",
                       input_limits::tokens);
}

Preprocessor::Tokens& Preprocessor::restOfLine() {
    line_.clear();
    for (;;) {
        Token& token = line_.emplace_back();
        lexer_->readInLine(token);
        if (token.endsLine()) break;
        spendTokens(1, token.loc);
    }
    lineEnd_ = line_.back().loc;
    line_.pop_back();
    return line_;
}

void Preprocessor::expectLineEnd(std::span<const Token> rest, std::string_view directive) {
    if (rest.empty()) return;
    diagnostics_.breach(Breach::Relaxable, rest[0].loc, Diag::Directive, "unexpected '{}' after '#{}'",
                        rest[0].spelling(), directive);
}

Token Preprocessor::next() {
    Token token;
    read(token);
    return token;
}

Token Preprocessor::nextFromFiles() {
    Token token;
    lexer_->read(token);
    spendTokens(1, token.loc);
    return nextAfterDirectives(token);
}

Token Preprocessor::nextAfterDirectives(Token token) {
    for (;; lexer_->read(token)) {
        if (token.is(TokenKind::Hash) && token.startsLine) {
            spendTokens(1, token.loc);
            if (const std::optional<Token> passed = directive(token.loc)) return *passed;
        } else if (!token.is(TokenKind::End) || !leaveFile(token.loc)) {
            return token;
        }
    }
}

/// Returns false at the end of the unit itself.
bool Preprocessor::leaveFile(SourceLoc end) {
    for (; conditionals_.size() > files_.back().conditionalsOutside; conditionals_.pop_back()) {
        diagnostics_.error(end, Diag::Directive, "missing '#endif'")
            .note(conditionals_.back().loc, "for this conditional");
    }
    if (files_.size() == 1) return false;
    files_.pop_back();
    lexer_ = &files_.back().lexer;
    return true;
}

void Preprocessor::include(SourceLoc loc) {
    if (!workspace_.options.includeWithoutExtension) dialect_.require(Feature::Include, loc, diagnostics_);
    std::optional<std::string> header = lexer_->headerName();
    Tokens& rest = restOfLine();
    if (!header && !rest.empty()) {
        const std::string expanded = spell(expandLine(rest, Context::Code));
        rest.clear();
        const bool quoted = expanded.size() > 1 && expanded.starts_with('"') && expanded.ends_with('"');
        if (quoted || (expanded.starts_with('<') && expanded.ends_with('>'))) {
            header = expanded.substr(0, expanded.size() - 1);
        }
    }
    if (!header) diagnostics_.fatal(loc, Diag::Include, "'#include' needs \"a file name\" or <a file name>");
    expectLineEnd(rest, "include");
    if (files_.size() > input_limits::includeDepth) {
        diagnostics_.fatal(loc, Diag::InputLimit, "includes are nested more than {} deep; is an include guard missing?",
                           input_limits::includeDepth);
    }

    if (++inclusions_ > input_limits::inclusions) {
        diagnostics_.fatal(loc, Diag::InputLimit, "there are more than {} includes; is an include guard missing?",
                           input_limits::inclusions);
    }

    std::vector<std::string_view> includers;
    for (auto file = files_.rbegin(); file != files_.rend(); ++file) includers.push_back(file->inclusion->path);
    const std::string name = header->substr(1);
    IncludeSearch::Found found = includes_.find(name, header->front() == '"', includers);
    // Going on without the file would only report what it was meant to declare.
    if (!found.content) {
        diagnostics_.fatal(loc, Diag::Include,
                           "cannot find '{}'; check its spelling and letter case, and the include directories", name);
    }
    if (found.content->status == FileContent::Status::Unreadable) {
        diagnostics_.fatal(loc, Diag::Include, "cannot read '{}': {}", found.path, found.content->problem);
    }
    if (workspace_.index) workspace_.index->includes.push_back({{loc, lineEnd_}, found.path});
    std::string identity = found.content->identity.empty() ? found.path : found.content->identity;
    if (!includedOnce_.contains(identity)) {
        pushFile(std::move(found.path), found.content->bytes, std::move(identity), loc);
    }
}

}  // namespace shaderkiln
