#include "compiler/preprocess/preprocessor.hpp"

#include <algorithm>

#include "compiler/base/input_limits.hpp"
#include "compiler/base/text.hpp"

namespace shaderkiln {

namespace {

void appendDirectives(std::string& text, const MacroOption& macro) {
    const auto appendLine = [&](std::initializer_list<std::string_view> words) {
        const auto start = static_cast<ptrdiff_t>(text.size());
        // The final space keeps a backslash in the value from joining two lines.
        for (const std::string_view word : words) text.append(word).push_back(' ');
        std::replace_if(
            text.begin() + start, text.end(), [](char character) { return character == '\n' || character == '\r'; },
            ' ');
        text += '\n';
    };
    const std::string_view name = macro.name;
    if (!macro.value) return appendLine({"#undef", name});
    // A later option overrides an earlier one.
    if (!name.starts_with("GL_")) appendLine({"#undef", name.substr(0, name.find_first_of("( \r\n"))});
    appendLine({"#define", name, *macro.value});
}

}  // namespace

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
      purpose_(purpose),
      loan_(includes.tokenCaches()) {}

void Preprocessor::pushFile(std::string path, const SharedText& bytes, std::string identity, SourceLoc includedAt) {
    std::string_view text = *workspace_.texts.emplace_back(bytes);
    const bool tooLarge = workspace_.sources.totalBytes() + text.size() > input_limits::sourceBytes;
    const bool utf16 = isUtf16(text);
    text = tooLarge || utf16 ? "" : withoutByteOrderMark(text);
    const Inclusion& inclusion = workspace_.sources.add(std::move(path), text, includedAt);
    if (utf16) diagnostics_.fatal(inclusion.start, Diag::Encoding, "the file is saved as UTF-16; save it as UTF-8");
    if (tooLarge) {
        diagnostics_.fatal(inclusion.start, Diag::InputLimit, "the sources are larger than {} MB",
                           input_limits::sourceBytes >> 20U);
    }
    // The options' definitions are what sets one variant apart from the next.
    TokenCache* cache = inclusion.path == commandLinePath ? nullptr : loan_.cache();
    files_.push_back({&inclusion, TokenReader(inclusion, bytes, workspace_, dialect_, cache), std::move(identity),
                      conditionals_.size()});
    reader_ = &files_.back().reader;
}

void Preprocessor::pushText(std::string path, std::string text) {
    pushFile(std::move(path), std::make_shared<const std::string>(std::move(text)), {}, {});
}

void Preprocessor::pushPredefinitions(std::span<const MacroOption> own) {
    std::string text;
    commandLine_ = {static_cast<uint32_t>(workspace_.sources.totalBytes())};
    const auto add = [&](const MacroOption& macro) {
        appendDirectives(text, macro);
        if (macro.valueIsDefault && macro.value) defaultValues_.push_back(commandLine_ + text.rfind(*macro.value));
    };
    std::ranges::for_each(workspace_.options.macros, add);
    std::ranges::for_each(own, add);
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
    Lexer& lexer = reader_->lexer();
    const Lexer atStart = lexer;
    lexer.setSkipping(true);
    Token first = reader_->nextInLine();
    const bool onFirstLine = !first.is(TokenKind::Newline);
    while (first.is(TokenKind::Newline)) first = reader_->nextInLine();
    if (first.is(TokenKind::Hash) && reader_->nextInLine().isWord("version")) {
        lexer.setSkipping(false);
        Tokens& line = restOfLine();
        version(first.loc, line);
        // GLSL ES 3.20 §3.3
        if (!onFirstLine && dialect_.has(Feature::VersionOnFirstLine)) {
            diagnostics_.lapse(first.loc, Diag::Version, "in GLSL ES, '#version' must be on the first line");
        }
        keep(first.loc, "version", line);
    } else {
        lexer = atStart;
        adoptVersion(startOfUnit_, options.defaultVersion);
    }
    pushPredefinitions(macros);
    reader_->resume();
}

void Preprocessor::refuseMoreTokens(SourceLoc loc) {
    diagnostics_.fatal(loc, Diag::InputLimit, "the source and its macros come to more than {} tokens",
                       input_limits::tokens);
}

Preprocessor::Tokens& Preprocessor::restOfLine() {
    line_.clear();
    for (;;) {
        Token& token = line_.emplace_back();
        reader_->readInLine(token);
        if (token.endsLine()) break;
        spendTokens(1, token.loc);
    }
    lineEnd_ = line_.back().loc;
    line_.pop_back();
    return line_;
}

void Preprocessor::expectLineEnd(std::span<const Token> rest, std::string_view directive) {
    if (rest.empty()) return;
    diagnostics_.breach(Breach::Downgradable, rest[0].loc, Diag::Directive, "unexpected '{}' after '#{}'",
                        rest[0].spelling(), directive);
}

void Preprocessor::read(Token& token) {
    if (!pending_.empty()) return readPending(token);
    reader_->read(token);
    spendTokens(1, token.loc);
    if (!isPlain(token) || !seenCode_) expandAndGoOn(token = nextAfterDirectives(token));
}

Token Preprocessor::next() {
    Token token;
    read(token);
    return token;
}

Token Preprocessor::nextFromFiles() {
    Token token;
    reader_->read(token);
    spendTokens(1, token.loc);
    return nextAfterDirectives(token);
}

Token Preprocessor::nextAfterDirectives(Token token) {
    for (;; reader_->read(token)) {
        if (token.startsDirective()) {
            spendTokens(1, token.loc);
            directive(token.loc);
        } else if (!token.is(TokenKind::End) || !leaveFile(token.loc)) {
            return token;
        }
        reader_->resume();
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
    reader_ = &files_.back().reader;
    if (const SourceLoc directiveEnd = files_.back().includeEnd; directiveEnd && purpose_ == Purpose::Print) {
        const Position includer = workspace_.sources.position(directiveEnd);
        const auto next = static_cast<int>(static_cast<uint32_t>(includer.line) + 1);
        kept_.push_back({{}, lineDirective(next, &includer), next});
    }
    return true;
}

void Preprocessor::include(SourceLoc loc) {
    if (workspace_.options.includeWithoutExtension) {
        dialect_.noteRequest(Extension::GOOGLE_include_directive);
    } else {
        dialect_.require(Feature::Include, loc, diagnostics_);
    }
    std::optional<std::string> header = reader_->lexer().headerName();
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
    if (includedOnce_.contains(identity)) return;
    files_.back().includeEnd = lineEnd_;
    pushFile(std::move(found.path), {found.content, &found.content->bytes}, std::move(identity), loc);
    if (purpose_ != Purpose::Print) return;
    const Position start = workspace_.sources.position(files_.back().inclusion->start);
    kept_.push_back({loc, lineDirective(1, &start), 1});
}

}  // namespace shaderkiln
