#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "compiler/base/input_limits.hpp"
#include "compiler/preprocess/include_search.hpp"
#include "compiler/preprocess/lexer.hpp"
#include "compiler/preprocess/pragmas.hpp"

namespace shaderkiln {

/// Gives a unit's tokens on demand, since a directive changes what the tokens after it mean.
class Preprocessor {
public:
    enum class Purpose : uint8_t {
        Compile,
        Print,  ///< Directives that the compiler needs come out as tokens, and unknown extensions pass.
    };

    /// Keeps `dialect` up to date with `#version`, `#extension` and `#pragma shader_stage`.
    Preprocessor(Workspace& workspace, IncludeSearch& includes, Dialect& dialect, Purpose purpose);

    /// Reads up to and including `#version`. `macros` follow those of the options.
    void start(std::string path, std::string text, std::optional<Stage> stage, std::span<const MacroOption> macros);
    Token next();
    void ignoreStagePragmas() { ignoresStagePragmas_ = true; }

    /// Final once `next` has returned a token.
    std::optional<Stage> stage() const { return stage_; }
    /// What `#version` says, which the options may override.
    std::optional<LanguageVersion> statedVersion() const { return statedVersion_; }
    const Pragmas& pragmas() const { return pragmas_; }
    SourceLoc startOfUnit() const { return startOfUnit_; }

private:
    using Tokens = std::vector<Token>;

    struct Macro {
        SourceLoc loc;
        bool isFunction = false;
        bool expanding = false;
        std::span<const Name> parameters;
        std::span<const Token> body;
    };

    struct File {
        const Inclusion* inclusion = nullptr;
        Lexer lexer;
        std::string identity;
        size_t conditionalsOutside = 0;
        bool atLineStart = true;
    };

    /// Tokens that are read before the file goes on: a macro's replacement, or text put back.
    struct Expansion {
        Tokens tokens;
        Macro* macro = nullptr;
        size_t next = 0;
    };

    struct Conditional {
        SourceLoc loc;
        bool taken = false;
        bool seenElse = false;
    };

    struct Arguments {
        std::vector<Tokens> lists;
        /// Set where the call spans lines: all of the result then counts as being at its end.
        SourceLoc end;
    };

    // preprocessor.cpp: files
    void pushFile(std::string path, std::string_view text, std::string identity, SourceLoc includedAt);
    void pushText(std::string path, std::string text);
    void pushPredefinitions(std::span<const MacroOption> own);
    Token lex();
    void spendTokens(size_t count, SourceLoc loc) {
        if ((tokensSpent_ += count) > input_limits::tokens) refuseMoreTokens(loc);
    }
    [[noreturn]] void refuseMoreTokens(SourceLoc loc);
    Token nextFromFiles();
    bool leaveFile(SourceLoc end);
    Tokens restOfLine();
    void expectLineEnd(std::span<const Token> rest, std::string_view directive);
    void include(SourceLoc loc);

    // directives.cpp
    std::optional<Token> directive(SourceLoc loc);
    std::optional<Token> passOn(SourceLoc loc, std::string_view name, const Tokens& line);
    void version(SourceLoc loc, const Tokens& line);
    void adoptVersion(SourceLoc loc, LanguageVersion version);
    void extension(SourceLoc loc, const Tokens& line);
    void pragma(SourceLoc loc, const Tokens& line);
    void line(SourceLoc loc, Tokens& line);

    // conditionals.cpp
    void openConditional(const Token& name);
    void continueConditional(const Token& name);
    bool enterBranch(const Token& name, Tokens line);
    void skipBranch();
    bool evaluateCondition(SourceLoc loc, Tokens line);

    // macros.cpp
    void define(SourceLoc loc, const Tokens& line);
    void undefine(SourceLoc loc, const Tokens& line);
    bool checkMacroName(SourceLoc loc, const Tokens& line);
    std::optional<int> predefinedValue(const Token& token) const;
    bool isDefined(const Token& token) const;

    // expansion.cpp
    Token nextUnexpanded();
    Token nextExpanded();
    Tokens expandAll(Tokens tokens, bool isCondition);
    Token resolveDefined(const Token& keyword);
    bool expand(const Token& name, Macro& macro);
    std::optional<Arguments> collectArguments(const Token& name, const Macro& macro);
    Tokens substitute(const Macro& macro, SourceLoc loc, const std::vector<Tokens>& arguments);
    void paste(Tokens& result, const Token& right);
    Token stringize(const Tokens& tokens, SourceLoc loc);
    Token quoted(std::string_view content, SourceLoc loc);
    bool namesFile(const Token& token) const;
    Token numberToken(int value, const Token& at);

    Workspace& workspace_;
    Diagnostics& diagnostics_;
    IncludeSearch& includes_;
    Dialect& dialect_;
    Purpose purpose_;

    std::vector<File> files_;
    std::vector<Expansion> expansions_;
    std::vector<Conditional> conditionals_;
    NameMap<Macro*> macros_;
    std::set<std::string> includedOnce_;
    std::optional<Stage> stage_;
    std::optional<LanguageVersion> statedVersion_;
    Pragmas pragmas_;
    SourceLoc startOfUnit_;
    SourceLoc lineEnd_;  ///< Of the latest directive.
    size_t linesRead_ = 0;
    size_t tokensSpent_ = 0;
    size_t inclusions_ = 0;
    int nesting_ = 0;
    bool ignoresStagePragmas_ = false;
    bool seenCode_ = false;
    bool undefinedVulkan_ = false;  ///< The one predefined macro whose name is not reserved.
};

/// Spellings with a space wherever the source had some.
std::string spell(std::span<const Token> tokens);

}  // namespace shaderkiln
