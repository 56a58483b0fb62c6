#include <algorithm>

#include "compiler/lang/language_version.hpp"
#include "compiler/preprocess/condition.hpp"
#include "compiler/preprocess/number.hpp"
#include "compiler/preprocess/preprocessor.hpp"

namespace shaderkiln {
namespace {

std::optional<ExtensionBehavior> behaviorNamed(const Token& token) {
    if (token.isWord("require") || token.isWord("enable")) return ExtensionBehavior::Enable;
    if (token.isWord("warn")) return ExtensionBehavior::Warn;
    if (token.isWord("disable")) return ExtensionBehavior::Disable;
    return std::nullopt;
}

/// These bring types that no SPIR-V module can have.
bool isBeyondSpirv(Extension extension) {
    return extension == Extension::ARB_bindless_texture || extension == Extension::ARB_shader_subroutine;
}

/// The `b` of `a(b)`, or nothing where the tokens have another form.
std::string_view soleArgument(std::span<const Token> tokens) {
    const bool fits = tokens.size() == 4 && tokens[1].is(TokenKind::LeftParen) && tokens[3].is(TokenKind::RightParen);
    return fits ? tokens[2].spelling() : "";
}

}  // namespace

void Preprocessor::directive(SourceLoc loc) {
    const Token token = reader_->nextInLine();
    if (token.endsLine()) return;
    const std::string_view name = token.spelling();
    if (name == "if" || name == "ifdef" || name == "ifndef") {
        openConditional(token);
    } else if (name == "elif" || name == "else" || name == "endif") {
        continueConditional(token);
    } else if (name == "include") {
        include(loc);
    } else if (name == "define") {
        define(loc, restOfLine());
    } else if (name == "undef") {
        undefine(loc, restOfLine());
    } else if (name == "error") {
        diagnostics_.error(loc, Diag::ErrorDirective, "#error {}", spell(restOfLine()));
    } else if (name == "extension") {
        extension(loc, restOfLine());
    } else if (name == "pragma") {
        pragma(loc, restOfLine());
    } else if (name == "line") {
        line(loc, restOfLine());
    } else {
        restOfLine();
        if (name == "version") {
            diagnostics_.error(loc, Diag::Version, "'#version' must come before everything but comments");
        } else {
            diagnostics_.error(token.loc, Diag::Directive, "'#{}' is not a directive", name);
        }
    }
}

void Preprocessor::keep(SourceLoc loc, std::string_view name, const Tokens& line) {
    if (purpose_ == Purpose::Print) kept_.push_back({loc, formatText("#{} {}", name, spell(line))});
}

std::string Preprocessor::lineDirective(int nextLine, const Position* file) const {
    const uint32_t number = static_cast<uint32_t>(nextLine) - (dialect_.has(Feature::LineNamesTheNext) ? 0 : 1);
    std::string start = formatText("#line {}", static_cast<int>(number));
    if (!file) return start;
    if (!file->isNamed) return formatText("{} {}", start, file->sourceString);
    // The name is taken as written, so it has no escapes.
    std::string name(file->file);
    std::ranges::replace_if(
        name, [](char character) { return character == '"' || character == '\n' || character == '\r'; }, '?');
    return formatText("{} \"{}\"", start, name);
}

void Preprocessor::version(SourceLoc loc, Tokens& line) {
    if (constexpr std::string_view core = "core";
        line.size() == 1 && line[0].is(TokenKind::Number) && line[0].spelling().ends_with(core)) {
        diagnostics_.lapse(line[0].loc, Diag::Version, "a space belongs between the version and the profile");
        line[0].name = workspace_.names.intern(line[0].spelling().substr(0, line[0].spelling().size() - core.size()));
        line.push_back({.kind = TokenKind::Identifier,
                        .spaceBefore = true,
                        .loc = line[0].loc,
                        .name = workspace_.names.intern(core)});
    }
    const NumberLiteral literal =
        parseNumber(line.empty() || !line[0].is(TokenKind::Number) ? "0" : line[0].spelling());
    const int number = literal.problem.empty() && !literal.hasSuffix ? static_cast<int>(literal.integer) : 0;
    const bool isEs = isEsVersion(number);
    if (!isEs && !isDesktopVersion(number)) {
        diagnostics_.fatal(loc, Diag::Version, "'{}' is not a version of GLSL", spell(line));
    }

    Profile profile = isEs ? Profile::Es : number >= 150 ? Profile::Core : Profile::None;
    const std::optional<Profile> stated = line.size() > 1 ? profileNamed(line[1].spelling()) : std::nullopt;
    if (stated && number >= 150 && (*stated == Profile::Es) == isEs) {
        profile = *stated;
    } else if (line.size() > 1) {
        diagnostics_.error(line[1].loc, Diag::Version, "version {} has no profile '{}'", number, line[1].spelling());
    } else if (isEs && number != 100) {
        diagnostics_.error(loc, Diag::Version, "version {0} must be written '#version {0} es'", number);
    }
    if (line.size() > 2) expectLineEnd(std::span(line).subspan(2), "version");
    statedVersion_ = {number, profile};
    adoptVersion(loc, *statedVersion_);
}

void Preprocessor::adoptVersion(SourceLoc loc, LanguageVersion version) {
    const Target& target = workspace_.options.target;
    dialect_ = Dialect(workspace_.options.forcedVersion.value_or(version), dialect_.stage(), target);
    if (!target.isSpirv() || purpose_ != Purpose::Compile) return;
    const int desktop = target.isVulkan() ? 140 : 330;
    if (!dialect_.atLeast(desktop, 310)) {
        diagnostics_.fatal(loc, Diag::Version, "SPIR-V needs at least '#version {}' or '#version 310 es', not {}",
                           desktop, dialect_.describe());
    }
    if (dialect_.version().profile == Profile::Compatibility && target.isVulkan()) {
        diagnostics_.error(loc, Diag::Version, "Vulkan has no compatibility profile");
    }
}

void Preprocessor::extension(SourceLoc loc, const Tokens& line) {
    keep(loc, "extension", line);
    const bool wellFormed = line.size() >= 3 && line[0].is(TokenKind::Identifier) && line[1].is(TokenKind::Colon);
    const std::optional<ExtensionBehavior> behavior = wellFormed ? behaviorNamed(line[2]) : std::nullopt;
    if (!behavior) {
        diagnostics_.error(loc, Diag::Directive, "expected '#extension NAME : require', 'enable', 'warn' or 'disable'");
        return;
    }
    expectLineEnd(std::span(line).subspan(3), "extension");

    const Token& name = line[0];
    if (name.isWord("all")) {
        if (behavior == ExtensionBehavior::Enable) {
            diagnostics_.error(loc, Diag::Extension, "'all' takes only 'warn' or 'disable'");
        } else {
            dialect_.setBehaviorOfAll(*behavior);
        }
        return;
    }

    const std::span<const lang::Word> words = wordsOf(name.name);
    const bool isKnown = !words.empty() && words[0].kind == lang::WordKind::Extension;
    if (isKnown && !(dialect_.target().isSpirv() && isBeyondSpirv(words[0].as<Extension>()))) {
        const auto known = words[0].as<Extension>();
        dialect_.setBehavior(known, *behavior);
        if (purpose_ == Purpose::Compile && behavior != ExtensionBehavior::Disable && dialect_.predates(known)) {
            diagnostics_.remark(name.loc, Diag::Extension, "{} is specified for later versions than {}", name.name,
                                dialect_.describe());
        }
        const uint8_t minimum = lang::infoOf(known).minimumSpirv;
        const Target& target = dialect_.target();
        if (purpose_ == Purpose::Compile && behavior != ExtensionBehavior::Disable && !target.hasSpirv(minimum)) {
            diagnostics_.error(name.loc, Diag::Extension, "{} needs SPIR-V 1.{}; choose a newer --target-env",
                               name.name, minimum);
        }
    } else if (purpose_ == Purpose::Compile) {
        // Builds probe for extensions by looking for these very words.
        constexpr std::string_view message = "extension not supported: {}";
        if (line[2].isWord("require")) {
            diagnostics_.error(name.loc, Diag::Extension, message, name.name);
        } else {
            diagnostics_.warning(name.loc, Diag::Extension, message, name.name);
        }
    }
}

void Preprocessor::pragma(SourceLoc loc, const Tokens& line) {
    keep(loc, "pragma", line);
    if (line.empty()) return;
    const std::string_view name = line[0].spelling();
    if (name == "once") {
        includedOnce_.insert(files_.back().identity);
    } else if (purpose_ != Purpose::Compile && name != "shader_stage") {
        return;
    } else if (name == "optimize" || name == "debug") {
        pragmas_.settings.insert(loc);
        if (soleArgument(line).empty()) {
            diagnostics_.error(loc, Diag::Directive, "expected '#pragma {0}(on)' or '#pragma {0}(off)'", name);
        }
    } else if (name == "STDGL") {
        if (spell(line).find("invariant") != std::string::npos && soleArgument(std::span(line).subspan(1)) == "all") {
            pragmas_.invariantAll = loc;
        }
    } else if (name == "shader_stage") {
        if (ignoresStagePragmas_) return;
        const std::optional<Stage> stage = stageNamed(soleArgument(line));
        if (!stage) diagnostics_.fatal(loc, Diag::Stage, "'#pragma {}' does not name a stage", spell(line));
        if (seenCode_ && stage != stage_) {
            diagnostics_.fatal(loc, Diag::Stage, "'#pragma shader_stage' must come before any code");
        }
        stage_ = stage;
        dialect_.setStage(*stage);
    } else if (name == "use_storage_buffer") {
        pragmas_.storageBufferClass = true;
    } else if (name == "use_vulkan_memory_model") {
        pragmas_.vulkanMemoryModel = true;
    } else if (name == "use_variable_pointers") {
        pragmas_.variablePointers = true;
    } else if (name == "shader_64bit_indexing") {
        pragmas_.indexesWith64Bits = true;
    } else if (name == "promote_uint32_indices") {
        pragmas_.promotesIndices = true;
    }
}

void Preprocessor::line(SourceLoc loc, const Tokens& line) {
    const SourceLoc end = lineEnd_;
    const std::span<const Token> expanded = expandLine(line, Context::Code);
    if (expanded.empty()) {
        diagnostics_.error(loc, Diag::Directive, "'#line' needs a line number");
        return;
    }
    const Position before = workspace_.sources.position(loc);
    int sourceString = before.sourceString;
    std::string file(before.isNamed ? before.file : "");

    ConditionEvaluator evaluator(expanded, loc, dialect_, diagnostics_);
    const int number = evaluator.expression();
    std::string values = formatText("#line {}", number);
    std::span<const Token> rest = evaluator.rest();
    if (!rest.empty() && rest[0].is(TokenKind::String)) {
        if (!workspace_.options.includeWithoutExtension) dialect_.require(Feature::FileNamesInLine, loc, diagnostics_);
        file = rest[0].spelling().substr(1, rest[0].spelling().size() - 2);
        sourceString = 0;
        appendItem(values, rest[0].spelling(), " ");
        rest = rest.subspan(1);
    } else if (!rest.empty()) {
        sourceString = evaluator.expression();
        file.clear();
        appendItem(values, std::to_string(sourceString), " ");
        rest = evaluator.rest();
    }
    expectLineEnd(rest, "line");
    if (evaluator.failed()) return;
    // GLSL 3.30 §3.3. Before that version, the number was that of the directive's own line.
    const int next =
        dialect_.has(Feature::LineNamesTheNext) ? number : static_cast<int>(static_cast<uint32_t>(number) + 1);
    if (purpose_ == Purpose::Print) kept_.push_back({loc, std::move(values), next});
    workspace_.sources.renumber(end, next, sourceString, std::move(file));
}

}  // namespace shaderkiln
