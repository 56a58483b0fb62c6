#include "compiler/parse/parser.hpp"
#include "compiler/sema/core/precision.hpp"
#include "compiler/sema/declarations/blocks.hpp"
#include "compiler/sema/declarations/functions.hpp"
#include "compiler/sema/declarations/redeclarations.hpp"
#include "compiler/sema/declarations/variables.hpp"
#include "compiler/sema/qualifiers/defaults.hpp"
#include "compiler/sema/statements.hpp"

namespace shaderkiln {

using enum TokenKind;

namespace {

/// Leaves a body whose `}` is missing, once the header of another function has been read within it.
struct NextFunction : std::exception {
    NextFunction(WrittenQualifiers qualifiers, const Function& function)
        : written(std::move(qualifiers)), header(function) {}

    WrittenQualifiers written;
    Function header;
};

}  // namespace

// unit: (attributes declaration | ';')*
void Parser::parseUnit() {
    if (tokens_.at(End) && checker_.isEs()) checker_.error(tokens_.loc(), Diag::Syntax, "the shader is empty");
    while (!tokens_.at(End)) {
        try {
            if (tokens_.at(Semicolon)) {
                checker_.require(Feature::EmptyDeclarations, tokens_.take().loc);
                continue;
            }
            leadingAttributes_ = attributes();
            const DeclarationStmt* declared = declaration();
            if (!leadingAttributes_.empty()) {
                checker_.error(leadingAttributes_[0].loc, Diag::Attribute,
                               "here an attribute needs a function after it");
            }
            if (pendingConstructor_) tokens_.fail("a name");
            if (declared && std::ranges::any_of(declared->declarators, &Declarator::initializer)) {
                checker_.shader.items.emplace_back(declared);
            }
        } catch (const SyntaxError&) {
            pendingConstructor_ = nullptr;
            inParameters_ = false;
            tokens_.recover(0);
        }
    }
    checker_.shader.end = tokens_.loc();
}

// declaration: precision | execution_mode ';' | qualifiers (';' | names ';' | block | type (function | declarators?
// ';'))
DeclarationStmt* Parser::declaration() {
    tokens_.adoptForeignKeyword();
    const SourceLoc loc = tokens_.loc();
    if (tokens_.accept(Keyword::Precision)) {
        precisionStatement();
        return nullptr;
    }
    if (tokens_.keyword() == Keyword::SpirvExecutionMode || tokens_.keyword() == Keyword::SpirvExecutionModeId) {
        checker_.shader.executionModes.push_back(intrinsic());
        tokens_.expect(Semicolon);
        return nullptr;
    }
    const WrittenQualifiers written = qualifiers();
    if (written.loc && declarationWithoutType(written)) return nullptr;

    const Type* type = typeSpecifier();
    if (tokens_.accept(Semicolon)) {
        declareNothing(checker_, written, *type, loc);
    } else if (tokens_.at(LeftParen) && !written.loc) {
        deferConstructor(type, loc);
    } else if (tokens_.atIdentifier() && tokens_.at(LeftParen, 1)) {
        const Token name = tokens_.take();
        function(written, type, name);
    } else {
        // GLSL 4.60 §9: the first declarator of a list may be empty.
        tokens_.accept(Comma);
        return declarators(written, type, loc);
    }
    return nullptr;
}

// precision: 'precision' PRECISION type ';'
void Parser::precisionStatement() {
    const lang::Word* word = tokens_.word();
    if (!word || word->kind != lang::WordKind::Precision) tokens_.fail("'lowp', 'mediump' or 'highp'");
    const SourceLoc loc = tokens_.take().loc;
    declareDefaultPrecision(checker_, word->as<Precision>(), *typeSpecifier(), loc);
    tokens_.expect(Semicolon);
}

bool Parser::declarationWithoutType(const WrittenQualifiers& written) {
    if (tokens_.accept(Semicolon)) {
        declareDefaults(checker_, written);
        return true;
    }
    if (!tokens_.atIdentifier()) return false;
    if (tokens_.at(LeftBrace, 1)) {
        block(written);
        return true;
    }
    const bool announces = written.qualifiers.has(Flag::BufferReference);
    if ((atType() && !announces) || (!tokens_.at(Semicolon, 1) && !tokens_.at(Comma, 1))) return false;
    do {
        const Token name = tokens_.expectIdentifier();
        if (announces) {
            announceReference(checker_, written, name.name, name.loc);
        } else {
            qualifyExisting(checker_, written, name.name, name.loc);
        }
    } while (tokens_.accept(Comma));
    tokens_.expect(Semicolon);
    return true;
}

// block: NAME members (NAME dimensions)? ';'
void Parser::block(const WrittenQualifiers& written) {
    const Token name = tokens_.take();
    if (written.qualifiers.has(Flag::BufferReference)) announceReference(checker_, written, name.name, name.loc);
    const std::vector<WrittenMember> list = members();
    WrittenName instance{.loc = name.loc};
    if (tokens_.atIdentifier()) {
        const Token token = tokens_.take();
        instance = {token.name, token.loc, dimensions()};
    }
    declareBlock(checker_, written, name.name, name.loc, list, instance);
    tokens_.expect(Semicolon);
}

// declarators: NAME dimensions ('=' initializer)? (',' ...)* ';'
DeclarationStmt* Parser::declarators(const WrittenQualifiers& written, const Type* type, SourceLoc loc) {
    SmallVector<Declarator, 2> list;
    do {
        const Token token = tokens_.expectIdentifier();
        const WrittenName name{token.name, token.loc, dimensions()};
        const SourceLoc equals = tokens_.loc();
        std::optional<WrittenInitializer> value;
        try {
            if (tokens_.accept(Equal)) value = initializer();
        } catch (const SyntaxError&) {
            // Later uses of the name are not further mistakes.
            declareVariable(checker_, {}, errorType(), name, nullptr, equals);
            throw;
        }
        const Declarator declarator = declareVariable(checker_, written, type, name, value ? &*value : nullptr, equals);
        if (declarator.variable) list.push_back(declarator);
    } while (tokens_.accept(Comma));
    tokens_.expect(Semicolon);
    return from(loc, make(DeclarationStmt{{StmtKind::Declaration, loc}, checker_.arena.copy(list)}));
}

// initializer: assignment | '{' (initializer (',' initializer)* ','?)? '}'
WrittenInitializer Parser::initializer() {
    WrittenInitializer written{.loc = tokens_.loc()};
    if (!tokens_.accept(LeftBrace)) {
        written.expr = assignment();
        return written;
    }
    const NestingGuard guard = nest();
    while (!tokens_.at(RightBrace)) {
        written.list.push_back(initializer());
        if (!tokens_.accept(Comma)) break;
    }
    tokens_.expect(RightBrace);
    return written;
}

// function: NAME parameters attributes (';' | compound)
void Parser::function(const WrittenQualifiers& written, const Type* returnType, const Token& name) {
    Function header{.name = name.name, .loc = name.loc, .returnType = returnType};
    try {
        header.parameters = parameters();
        header.end = tokens_.expect(RightParen);
    } catch (const SyntaxError&) {
        // Calls to it are not further mistakes.
        if (!checker_.scopes.find(name.name))
            declareVariable(checker_, {}, errorType(), {name.name, name.loc}, nullptr, {});
        throw;
    }
    std::vector<AttributeUse> uses = std::exchange(leadingAttributes_, {});
    std::ranges::copy(attributes(), std::back_inserter(uses));
    header.attributes = attributesFor(checker_, AttributeSubject::Function, std::move(uses));
    if (tokens_.at(LeftBrace) && checker_.body.function && tokens_.braces().looksGlobal(name.loc)) {
        tokens_.braces().reportMissing(tokens_.loc());
        // What has been taken for local since then would cause further errors. An editor can do with that.
        if (!checker_.index) throw Abandoned();
        throw NextFunction(written, header);
    }
    if (!tokens_.at(LeftBrace) || !checker_.scopes.atGlobalScope()) {
        declareFunction(checker_, written, header, FunctionForm::Prototype);
        tokens_.expect(Semicolon);
        return;
    }
    defineFunction(written, header);
}

void Parser::defineFunction(const WrittenQualifiers& written, const Function& header) {
    for (NextFunction current(written, header);;) {
        Function* defined = declareFunction(checker_, current.written, current.header, FunctionForm::Definition);
        const NestedScope scope(checker_.scopes);
        beginBody(checker_, *defined);
        try {
            // GLSL 4.60 §4.2: the parameters and the body form a single scope. In GLSL ES 1.00 the body has its own.
            const bool sharesScope = checker_.has(Feature::ParametersShareBodyScope);
            return endBody(checker_, compound(sharesScope ? Scoping::Shared : Scoping::Own));
        } catch (NextFunction& next) {
            checker_.body = {};
            current = std::move(next);
        }
    }
}

// parameters: '(' ('void' | qualifiers type (NAME dimensions)? (',' ...)*)?
std::span<Variable*> Parser::parameters() {
    tokens_.expect(LeftParen);
    if (tokens_.peek().isWord("void") && tokens_.at(RightParen, 1)) tokens_.take();
    if (tokens_.at(RightParen)) return {};
    inParameters_ = true;
    SmallVector<Variable*, 8> list;
    const SourceLoc first = tokens_.loc();
    do {
        const bool isFirst = tokens_.loc() == first;
        const WrittenQualifiers written = qualifiers();
        WrittenName name{.loc = tokens_.loc()};
        const Type* type = typeSpecifier();
        if (type->isVoid() && isFirst && (tokens_.at(RightParen) || tokens_.at(Comma))) {
            checker_.lapse(name.loc, Diag::InvalidType, "'void' for no parameters stands alone");
            continue;
        }
        if (tokens_.atIdentifier()) {
            const Token token = tokens_.take();
            name = {token.name, token.loc, dimensions()};
        }
        list.push_back(declareParameter(checker_, written, type, name));
    } while (tokens_.accept(Comma));
    inParameters_ = false;
    return checker_.arena.copy(list);
}

}  // namespace shaderkiln
