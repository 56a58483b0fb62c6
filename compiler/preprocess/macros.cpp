#include <algorithm>

#include "compiler/preprocess/preprocessor.hpp"

namespace shaderkiln {
namespace {

bool isDynamicMacro(std::string_view name) {
    return name == "__LINE__" || name == "__FILE__" || name == "__VERSION__";
}

bool sameBody(std::span<const Token> left, std::span<const Token> right) {
    return std::ranges::equal(left, right, [&](const Token& a, const Token& b) {
        return a.kind == b.kind && a.name == b.name && (a.spaceBefore == b.spaceBefore || &a == left.data());
    });
}

std::optional<int> oneIf(bool defined) {
    return defined ? std::optional(1) : std::nullopt;
}

}  // namespace

// Computed on demand: most shaders mention none of the two hundred.
std::optional<int> Preprocessor::predefinedValue(const Token& token) const {
    const std::string_view name = token.name.text();
    const LanguageVersion version = dialect_.version();
    if (name == "VULKAN") return dialect_.target().isVulkan() && !undefinedVulkan_ ? std::optional(100) : std::nullopt;
    if (name.starts_with("__")) {
        if (name == "__VERSION__") return version.number;
        if (name == "__LINE__") return workspace_.sources.position(token.loc).line;
        if (name == "__FILE__") return workspace_.sources.position(token.loc).sourceString;
    }
    if (!name.starts_with("GL_")) return std::nullopt;

    if (name == stageNames[indexOf(dialect_.stage())].macro) return oneIf(stage_.has_value());
    if (name == "GL_ES") return oneIf(version.isEs());
    if (name == "GL_FRAGMENT_PRECISION_HIGH") return oneIf(dialect_.has(Feature::HighPrecisionMacro));
    if (name == "GL_core_profile") return oneIf(dialect_.has(Feature::Profiles));
    if (name == "GL_compatibility_profile") return oneIf(version.profile == Profile::Compatibility);
    if (name == "GL_SPIRV") return dialect_.target().api == Api::OpenGl ? std::optional(100) : std::nullopt;
    const std::span<const lang::Word> words = wordsOf(token.name);
    return oneIf(!words.empty() && words[0].kind == lang::WordKind::Extension &&
                 dialect_.supports(words[0].as<Extension>()));
}

bool Preprocessor::isDefined(const Token& token) {
    if (workspace_.index) indexMention(token);
    useOf(token.name).tested = true;
    return macros_.get(token.name) != nullptr || predefinedValue(token).has_value();
}

bool Preprocessor::checkMacroName(SourceLoc loc, const Tokens& line) {
    if (line.empty() || !line[0].is(TokenKind::Identifier)) {
        diagnostics_.error(loc, Diag::Macro, "expected a macro name");
        return false;
    }
    const Token& token = line[0];
    const std::string_view name = token.name.text();
    if (name == "defined" || isDynamicMacro(name)) {
        diagnostics_.breach(lapseIf(name != "defined"), token.loc, Diag::Macro, "'{}' cannot be defined or undefined",
                            name);
        return false;
    }
    // GL_EXT_spirv_intrinsics exists so that a header can supply an extension, macro included.
    if (dialect_.has(Feature::EXT_spirv_intrinsics)) return true;
    if (name.starts_with("GL_")) {
        const bool isOfOptions = workspace_.sources.inclusionAt(token.loc).path == commandLinePath;
        diagnostics_.breach(lapseIf(isOfOptions), token.loc, Diag::Reserved,
                            "macro names that start with 'GL_' are reserved");
    } else if (token.name.hasDoubleUnderscore()) {
        diagnostics_.warning(token.loc, Diag::Reserved, "names that contain '__' are reserved");
    }
    return true;
}

void Preprocessor::noteRedefinition(const Token& name) {
    const bool isOfOptions = name.loc >= commandLine_ && name.loc < commandLineEnd_;
    (isOfOptions ? workspace_.macroUses[name.name].isOption : useOf(name.name).mentioned) = true;
}

void Preprocessor::indexDefinition(const Macro& macro, Name name) {
    std::vector<IndexedMacro::Word> words;
    for (const Token& token : macro.body) {
        if (token.is(TokenKind::Identifier) && std::ranges::count(macro.parameters, token.name) == 0)
            words.push_back({token.name, token.loc});
    }
    Arena& arena = workspace_.arena;
    const std::string_view body = arena.copyText(spell(macro.body));
    const IndexedMacro* indexed =
        arena.make(IndexedMacro{name, macro.loc, macro.isFunction, macro.parameters, body, arena.copy(words)});
    workspace_.index->macros[name.id()] = indexed;
    workspace_.index->occurrences.push_back({name, macro.loc, indexed, Mention::Declaration});
}

bool Preprocessor::indexMention(const Token& name) {
    Index& index = *workspace_.index;
    const auto known = index.macros.find(name.name.id());
    if (known == index.macros.end()) return false;
    index.occurrences.push_back({name.name, name.loc, known->second});
    return true;
}

void Preprocessor::define(SourceLoc loc, const Tokens& line) {
    if (!checkMacroName(loc, line)) return;
    Macro macro{.loc = line[0].loc};
    std::span<const Token> rest = std::span(line).subspan(1);
    const auto accept = [&](TokenKind kind) {
        if (rest.empty() || !rest[0].is(kind)) return false;
        rest = rest.subspan(1);
        return true;
    };

    macro.isFunction = !rest.empty() && !rest[0].spaceBefore && accept(TokenKind::LeftParen);
    SmallVector<Name, 8> parameters;
    while (macro.isFunction && !accept(TokenKind::RightParen)) {
        if ((!parameters.empty() && !accept(TokenKind::Comma)) || rest.empty() || !rest[0].is(TokenKind::Identifier)) {
            diagnostics_.error(rest.empty() ? loc : rest[0].loc, Diag::Macro, "expected a parameter name or ')'");
            return;
        }
        if (std::ranges::count(parameters, rest[0].name) != 0) {
            diagnostics_.error(rest[0].loc, Diag::Macro, "the macro already has a parameter '{}'", rest[0].name);
        }
        if (parameters.size() == input_limits::macroParameters) {
            diagnostics_.fatal(rest[0].loc, Diag::InputLimit, "a macro may have at most {} parameters",
                               parameters.size());
        }
        parameters.push_back(rest[0].name);
        rest = rest.subspan(1);
    }
    const auto pastesString = [](const Token& a, const Token& b) {
        return a.is(TokenKind::HashHash) && b.is(TokenKind::Hash);
    };
    macro.hasOperators = std::ranges::any_of(
        rest, [](const Token& token) { return token.is(TokenKind::Hash) || token.is(TokenKind::HashHash); });
    if (macro.hasOperators && std::ranges::adjacent_find(rest, pastesString) != rest.end()) {
        diagnostics_.error(loc, Diag::Macro, "'##' cannot paste the string that '#' makes");
    }
    if (!parameters.empty()) macro.parameters = workspace_.arena.copy(parameters);
    macro.body = workspace_.arena.copy(rest);

    Macro*& slot = macros_[line[0].name];
    const bool emptiesDefault = slot && macro.body.empty() && !slot->body.empty() &&
                                std::ranges::binary_search(defaultValues_, slot->body[0].loc);
    if (slot && (slot->isFunction != macro.isFunction || !std::ranges::equal(slot->parameters, macro.parameters) ||
                 (!emptiesDefault && !sameBody(slot->body, macro.body)))) {
        diagnostics_.error(macro.loc, Diag::Macro, "'{}' is already defined as something else", line[0].name)
            .note(slot->loc, "defined here");
    }
    if (slot) noteRedefinition(line[0]);
    slot = workspace_.arena.make(macro);
    if (workspace_.index) indexDefinition(macro, line[0].name);
}

void Preprocessor::undefine(SourceLoc loc, const Tokens& line) {
    if (!checkMacroName(loc, line)) return;
    expectLineEnd(std::span(line).subspan(1), "undef");
    if (workspace_.index && indexMention(line[0])) workspace_.index->macros.erase(line[0].name.id());
    noteRedefinition(line[0]);
    macros_[line[0].name] = nullptr;
    if (!line[0].isWord("VULKAN")) return;
    undefinedVulkan_ = true;
    keep(loc, "undef", line);
}

}  // namespace shaderkiln
