#include "compiler/parse/parser.hpp"
#include "compiler/preprocess/condition.hpp"
#include "compiler/sema/core/builtin_variables.hpp"
#include "compiler/sema/core/indexing.hpp"
#include "compiler/sema/core/spelling.hpp"
#include "compiler/sema/declarations/blocks.hpp"
#include "compiler/sema/declarations/subroutines.hpp"
#include "compiler/sema/declarations/types.hpp"
#include "compiler/sema/qualifiers/intrinsics.hpp"
#include "compiler/sema/qualifiers/qualifiers.hpp"
#include "compiler/sema/types/cooperative_types.hpp"
#include "compiler/sema/types/vector_types.hpp"

namespace shaderkiln {

using enum TokenKind;
using lang::WordKind;

bool Parser::atQualifier() {
    tokens_.adoptForeignKeyword();
    const lang::Word* word = tokens_.word();
    if (!word || word->kind == WordKind::Type) return false;
    if (word->kind == WordKind::Flag && uniformityFlags.has(word->as<Flag>())) return !tokens_.at(LeftParen, 1);
    constexpr EnumSet<Keyword, uint64_t> qualifying = {
        Keyword::Layout,          Keyword::SpirvInstruction,    Keyword::SpirvDecorate,
        Keyword::SpirvDecorateId, Keyword::SpirvDecorateString, Keyword::SpirvStorageClass};
    return word->kind != WordKind::Keyword || qualifying.has(word->as<Keyword>());
}

bool Parser::atType() {
    tokens_.adoptForeignKeyword();
    if (const lang::Word* word = tokens_.word()) {
        return word->kind == WordKind::Type || tokens_.keyword() == Keyword::Struct ||
               tokens_.keyword() == Keyword::SpirvType;
    }
    return tokens_.at(Identifier) && typeNamed(tokens_.peek().name) != nullptr;
}

const Type* Parser::typeNamed(Name name) {
    const Symbol* symbol = checker_.scopes.find(name);
    if (!symbol) return findBuiltinType(checker_, name);
    return symbol->kind == Symbol::Kind::Type ? symbol->type : nullptr;
}

// subroutine_types: '(' NAME (',' NAME)* ')'
void Parser::subroutineTypes(WrittenQualifiers& written) {
    tokens_.expect(LeftParen);
    std::vector<WrittenName> names;
    do {
        const Token name = tokens_.expectIdentifier();
        if (checker_.index) noteUse(checker_, name.name, name.loc);
        names.push_back({name.name, name.loc});
    } while (tokens_.accept(Comma));
    tokens_.expect(RightParen);
    listSubroutineTypes(checker_, written, names);
}

// qualifiers: (QUALIFIER | layout | intrinsic)*
WrittenQualifiers Parser::qualifiers() {
    WrittenQualifiers written;
    while (atQualifier()) {
        const SourceLoc loc = tokens_.loc();
        const lang::Word& word = *tokens_.word();
        if (word.kind != WordKind::Keyword) {
            tokens_.take();
            addQualifier(checker_, written, word, loc);
            const bool isSubroutine = word.kind == WordKind::Flag && word.as<Flag>() == Flag::Subroutine;
            if (isSubroutine && tokens_.at(LeftParen)) subroutineTypes(written);
        } else if (tokens_.keyword() == Keyword::Layout) {
            layout(written);

        } else {
            addIntrinsic(checker_, written, intrinsic(), loc);
        }
    }
    return written;
}

// layout: 'layout' '(' NAME ('=' conditional)? (',' ...)* ')'
void Parser::layout(WrittenQualifiers& written) {
    beginLayout(checker_, written, tokens_.take().loc);
    tokens_.expect(LeftParen);
    do {
        if (!tokens_.at(Identifier)) tokens_.fail("a layout qualifier");
        const Token name = tokens_.take();
        const Expr* value = nullptr;
        if (tokens_.accept(Equal)) {
            const bool isLiteral = tokens_.at(Number) && (tokens_.at(Comma, 1) || tokens_.at(RightParen, 1));
            if (!isLiteral) checker_.require(Feature::LayoutExpressions, name.loc);
            value = conditional();
        }
        addLayout(checker_, written, name.name, value, name.loc);
    } while (tokens_.accept(Comma));
    tokens_.expect(RightParen);
}

// intrinsic: KEYWORD '(' argument (',' argument)* ')'
// argument: (NAME '=' | 'spirv_id')? (conditional | '[' conditional (',' conditional)* ']') | type
Intrinsic* Parser::intrinsic() {
    const Keyword kind = tokens_.keyword();
    const SourceLoc loc = tokens_.take().loc;
    const NestingGuard guard = nest();
    tokens_.expect(LeftParen);
    std::vector<WrittenIntrinsicArgument> list;
    do {
        WrittenIntrinsicArgument& argument = list.emplace_back(WrittenIntrinsicArgument{.loc = tokens_.loc()});
        if (tokens_.at(Identifier) && tokens_.at(Equal, 1)) {
            argument.name = tokens_.take().name;
            tokens_.take();
        }
        if (!argument.name && kind == Keyword::SpirvType && atType()) {
            const Type* type = typeSpecifier();
            if (!tokens_.at(LeftParen)) {
                argument.type = type;
                continue;
            }
            deferConstructor(type, argument.loc);
        }
        argument.isId = kind == Keyword::SpirvType && tokens_.peek().isWord("spirv_id");
        if (argument.isId) tokens_.take();
        argument.isLiteral = !tokens_.atIdentifier() && (tokens_.at(Comma, 1) || tokens_.at(RightParen, 1));
        const bool isList = argument.name && tokens_.accept(LeftBracket);
        do argument.values.push_back(conditional());
        while (isList && tokens_.accept(Comma));
        if (isList) tokens_.expect(RightBracket);
    } while (tokens_.accept(Comma));
    tokens_.expect(RightParen);
    return checkIntrinsic(checker_, kind, list, loc);
}

// type: plain_type dimensions
const Type* Parser::typeSpecifier() {
    const Type* type = plainType();
    if (!tokens_.at(LeftBracket)) return type;
    const SourceLoc loc = tokens_.loc();
    if (!checker_.isEs()) checker_.require(Feature::ArrayObjects, loc, "a size after the type");
    return withDimensions(checker_, type, dimensions(), loc);
}

// plain_type: TYPE | TYPE parameters | struct | intrinsic
const Type* Parser::plainType() {
    if (!atType()) {
        if (!tokens_.atIdentifier() || !tokens_.atIdentifier(1)) tokens_.fail("a type");
        const Token name = tokens_.take();
        MistypedName nearMiss(name.name);
        nearMiss.considerSymbols(checker_);
        nearMiss.considerWords(checker_, {WordKind::Type, WordKind::Storage, WordKind::Flag});
        nearMiss.suggest(checker_.error(name.loc, Diag::Undeclared, "'{}' is not a type", name.name));
        return errorType();
    }
    if (tokens_.keyword() == Keyword::Struct) return structSpecifier();
    if (tokens_.keyword() == Keyword::SpirvType)
        return make(Type{.shape = {TypeKind::SpirvType}, .intrinsic = intrinsic()});
    const lang::Word* word = tokens_.word();
    const Token token = tokens_.take();
    if (!word) {
        if (checker_.index) noteUse(checker_, token.name, token.loc);
        return typeNamed(token.name);
    }
    const auto& shape = word->row<Shape>();
    const bool takesParameters =
        cooperativeKinds.has(shape.kind) || shape.kind == TypeKind::Tensor || shape.isLongVector();
    return takesParameters ? parameterizedType(shape, token.loc) : typeWithShape(checker_.arena, shape);
}

// parameters: '<' (type ',')? shift (',' shift)* '>'
const Type* Parser::parameterizedType(Shape shape, SourceLoc loc) {
    const NestingGuard guard = nest();
    tokens_.expect(Less);
    const bool describesTensor = shape.kind == TypeKind::TensorLayout || shape.kind == TypeKind::TensorView;
    const Type* component = !describesTensor && shape.scalar == Scalar::None ? typeSpecifier() : nullptr;
    if (component) tokens_.expect(Comma);
    std::vector<Expr*> parameters;
    do parameters.push_back(binary(precedenceOf(Greater) + 1));
    while (tokens_.accept(Comma));
    tokens_.expect(Greater);
    if (describesTensor) return checkTensorType(checker_, shape.kind, std::move(parameters), loc);
    if (!component) return checkVendorMatrix(checker_, shape.scalar, std::move(parameters), loc);
    if (shape.kind == TypeKind::Tensor) return checkTensor(checker_, *component, parameters, loc);
    if (shape.isLongVector()) return checkLongVector(checker_, shape, *component, parameters, loc);
    return checkCoopMatrix(checker_, *component, std::move(parameters), loc);
}

// inline_block: NAME? members
const Type* Parser::inlineBlock(WrittenQualifiers& written) {
    const NestingGuard guard = nest();
    const SourceLoc loc = tokens_.loc();
    const Name name = tokens_.at(LeftBrace) ? Name() : tokens_.take().name;
    const std::vector<WrittenMember> list = members();
    return declareInlineBlock(checker_, written, name, loc, list);
}

// struct: 'struct' NAME? members
const Type* Parser::structSpecifier() {
    const NestingGuard guard = nest();
    Token name = tokens_.take();
    name.name = {};
    // GLSL 4.60 §4.1.8: embedded structure definitions are not supported.
    if (recordNesting_ > 0 && checker_.has(Feature::NoEmbeddedStructs)) {
        checker_.error(name.loc, Diag::InvalidType, "a structure cannot be defined within another, or within a block");
    } else if (inParameters_ && checker_.has(Feature::NoStructsDefinedInParameters)) {
        checker_.lapse(name.loc, Diag::InvalidType, "a structure cannot be defined in a parameter");
    }
    if (!tokens_.at(LeftBrace)) name = tokens_.expectIdentifier();
    spareMembers_ = members();
    return declareStruct(checker_, name.name, name.loc, spareMembers_);
}

// members: '{' (qualifiers (type | inline_block) NAME dimensions (',' NAME dimensions)* ';')+ '}'
std::vector<WrittenMember> Parser::members() {
    const Within record(recordNesting_);
    tokens_.expect(LeftBrace);
    std::vector<WrittenMember> list = std::exchange(spareMembers_, {});
    list.clear();
    do {
        WrittenQualifiers written = qualifiers();
        const bool isInlineBlock = written.qualifiers.isResource() &&
                                   checker_.has(Feature::EXT_structured_descriptor_heap) &&
                                   (tokens_.at(LeftBrace) || (tokens_.atIdentifier() && tokens_.at(LeftBrace, 1)));
        const Type* type = isInlineBlock ? inlineBlock(written) : typeSpecifier();
        const size_t firstOfList = list.size();
        do {
            const Token name = tokens_.expectIdentifier();
            list.push_back({written, type, {name.name, name.loc, dimensions()}, firstOfList});
        } while (tokens_.accept(Comma));
        tokens_.expect(Semicolon);
    } while (!tokens_.accept(RightBrace));
    return list;
}

// dimensions: ('[' conditional? ']')*
std::span<const ArraySize> Parser::dimensions() {
    if (!tokens_.at(LeftBracket)) return {};
    SmallVector<ArraySize, 2> list;
    while (tokens_.at(LeftBracket)) {
        const NestingGuard guard = nest();
        tokens_.take();
        list.push_back(tokens_.at(RightBracket) ? ArraySize() : checkArraySize(checker_, conditional()));
        tokens_.expect(RightBracket);
    }
    return checker_.arena.copy(list);
}

}  // namespace shaderkiln
