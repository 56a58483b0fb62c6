#include "tests/fuzz/mutator.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <random>

#include "compiler/lang/tables.hpp"
#include "tests/fuzz/tokens.hpp"

namespace shaderkiln::fuzz {
namespace {

using lang::WordKind;
using Phrases = std::initializer_list<std::string_view>;

// clang-format off
const Phrases numbers = {
    "0", "1", "2", "3", "4", "5", "8", "16", "31", "32", "64", "255", "256", "4095", "65536", "-1", "2147483647",
    "0x80000000", "0u", "1u", "4294967295u", "0.0", "1.0", "-0.5", "1e38", "1e-45", "1.0lf", "1.0hf", "1s", "1ul", "true"};
const Phrases operators = {
    "+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "<", ">=", "==", "!=", "&&", "||", "^^", ",", "=", "+=", "*=", "<<="};
const Phrases versions = {
    "100", "110", "120", "130", "140", "150", "300 es", "310 es", "320 es", "330", "400", "420", "450", "460"};

// In a phrase, $ is what it replaces. The capitals that `Mutation::fill` knows are drawn afresh.
const Phrases aroundOperand = {
    "X", "X", "X", "N", "V", "($ O X)", "(X O $)", "-$", "!$", "~$", "$++", "--$", "$.x", "$.yx", "$.xxzw", "$[X]", "$[0]",
    "$.length()", "$.I", "T($)", "T($, X)", "T[]($, $)", "F($)", "F($, X)", "F($, $, X)", "I($)", "(true ? $ : X)",
    "(X > 0 ? $ : $)", "{$, X}", "nonuniformEXT($)", "(X, $)", "($ O $)", "\"text\""};
const Phrases aroundStatement = {
    "", "", "$ $", "S $", "$ S", "{ $ }", "Q $", "Q $", "layout(L) $", "layout(K = N) $", "if (X > 0) { $ }",
    "if (true) { $ } else { S }", "for (int i = 0; i < N; ++i) { $ }", "while (X != X) { $ continue; }",
    "do { $ break; } while (false);", "switch (int(X)) { case 1: $ default: S }", "$ return;", "$ discard;", "X; $",
    "X O X; $", "X = X; $", "T I = X; $", "const T I = X; $", "Q T I; $", "struct I { T I; } I; $",
    "layout(constant_id = 9) const int I = N; $", "T I(Q T I) { return X; } $", "[[A]] $"};
const Phrases aroundName = {"I", "I", "I", "$[N]", "$[]", "$[X]", "$[2][2]", "Q $", "$, I", "$ = X", ""};
// clang-format on

/// The language's words by their kind, and each word's kind.
struct Vocabulary {
    Vocabulary() {
        for (const lang::Word& word : lang::table<lang::Word>()) {
            ofKind[word.kind].push_back(word.name.view());
            kinds.try_emplace(word.name.view(), word.kind);
        }
    }

    std::map<WordKind, std::vector<std::string_view>> ofKind;
    std::map<std::string_view, WordKind> kinds;
};

const Vocabulary& vocabulary() {
    static const Vocabulary words;
    return words;
}

class Mutation {
public:
    Mutation(std::string_view shader, uint32_t seed)
        : pieces_(split(shader)), statements_(statementsIn(pieces_)), operands_(operandsIn(pieces_)), random_(seed) {}

    std::string changed();
    std::string withPartOf(const Mutation& donor);

private:
    /// Not a distribution, whose results differ between standard libraries.
    size_t below(size_t bound) { return random_() % bound; }

    template <typename List>
    auto oneOf(const List& list) {
        return std::empty(list) ? typename List::value_type() : std::data(list)[below(std::size(list))];
    }

    std::string_view wordOf(WordKind kind) { return oneOf(vocabulary().ofKind.at(kind)); }
    std::string ownName();
    std::string fill(char placeholder);
    std::string replacing(Stretch stretch, std::string_view text) const;
    std::string rephrasing(Stretch stretch, std::string_view phrase);
    std::string withOtherPiece();

    Pieces pieces_;
    std::vector<Stretch> statements_;
    std::vector<Stretch> operands_;
    std::mt19937 random_;
};

std::string Mutation::ownName() {
    for (int attempt = 0; attempt < 16; ++attempt) {
        const Piece piece = oneOf(pieces_);
        if (piece.kind == TokenKind::Identifier && !vocabulary().kinds.contains(piece.text)) return piece.text;
    }
    return "name";
}

std::string Mutation::fill(char placeholder) {
    using enum WordKind;
    switch (placeholder) {
        case 'X': return join(pieces_, oneOf(operands_));
        case 'S': return join(pieces_, oneOf(statements_));
        case 'I': return ownName();
        case 'N': return std::string(oneOf(numbers));
        case 'O': return std::string(oneOf(operators));
        case 'T':
            return std::string(below(2) == 0 ? wordOf(Type) : oneOf(Phrases{"int", "uint", "float", "bool", "vec4"}));
        case 'F': return std::string(wordOf(Function));
        case 'V': return std::string(wordOf(Variable));
        case 'A': return std::string(wordOf(Attribute));
        case 'K': return std::string(wordOf(below(4) == 0 ? Mode : Layout));
        case 'L': return std::string(wordOf(oneOf(std::array{LayoutFlag, Packing, Order, Format, Mode})));
        case 'Q': return std::string(wordOf(oneOf(std::array{Storage, Flag, Flag, Precision})));
        default: return {placeholder};
    }
}

std::string Mutation::replacing(Stretch stretch, std::string_view text) const {
    std::string result = join(pieces_, {0, stretch.begin});
    for (const std::string& part : {std::string(text), join(pieces_, {stretch.end, pieces_.size()})}) {
        result += part.starts_with('#') ? '\n' : ' ';
        result += part;
    }
    return result.substr(std::min(result.find_first_not_of(" \n"), result.size()));
}

std::string Mutation::rephrasing(Stretch stretch, std::string_view phrase) {
    std::string text;
    for (size_t at = 0; at < phrase.size(); ++at) {
        const bool isWithinWord = at > 0 && std::isalpha(static_cast<unsigned char>(phrase[at - 1])) != 0;
        text += phrase[at] == '$' ? join(pieces_, stretch) : isWithinWord ? std::string{phrase[at]} : fill(phrase[at]);
    }
    return replacing(stretch, text);
}

/// Another of its kind: a type for a type, a number for a number.
std::string Mutation::withOtherPiece() {
    const size_t at = below(pieces_.size());
    const Piece& piece = pieces_[at];
    const Stretch here{at, at + 1};
    if (const auto known = vocabulary().kinds.find(piece.text); known != vocabulary().kinds.end()) {
        return known->second == WordKind::Type ? rephrasing(here, "T") : replacing(here, wordOf(known->second));
    }
    if (piece.kind == TokenKind::Identifier) return rephrasing(here, oneOf(aroundName));
    if (piece.kind == TokenKind::Number) return rephrasing(here, "N");
    if (std::ranges::count(operators, piece.text) != 0) return rephrasing(here, "O");
    if (piece.text.starts_with("#version") && below(3) == 0) {
        return replacing(here, formatText("#version {}\n", oneOf(versions)));
    }
    if (piece.kind != TokenKind::Directive) return rephrasing(oneOf(operands_), oneOf(aroundOperand));
    return replacing({at + 1, at + 1}, formatText("#extension {} : enable\n", wordOf(WordKind::Extension)));
}

std::string Mutation::changed() {
    if (statements_.empty()) return "#version 460\nvoid main() {}\n";
    const size_t choice = below(4);
    if (choice == 0 && !operands_.empty()) return rephrasing(oneOf(operands_), oneOf(aroundOperand));
    const Stretch statement = oneOf(statements_);
    const bool isDirective = pieces_[statement.begin].kind == TokenKind::Directive;
    return choice == 1 && !isDirective ? rephrasing(statement, oneOf(aroundStatement)) : withOtherPiece();
}

std::string Mutation::withPartOf(const Mutation& donor) {
    const std::string part = join(donor.pieces_, oneOf(donor.statements_));
    const size_t at = oneOf(statements_).end;
    std::string result = replacing({at, at}, part);
    for (const Piece& piece : donor.pieces_) {
        const bool isNew = piece.text.starts_with("#extension") && result.find(piece.text) == std::string::npos;
        if (isNew) result.insert(result.find('\n') + 1, piece.text);
    }
    return result;
}

}  // namespace

std::string mutate(std::string_view shader, uint32_t seed) {
    return Mutation(shader, seed).changed();
}

std::string crossOver(std::string_view shader, std::string_view donor, uint32_t seed) {
    return Mutation(shader, seed).withPartOf(Mutation(donor, seed));
}

}  // namespace shaderkiln::fuzz
