#include "compiler/preprocess/characters.hpp"

namespace shaderkiln {

constexpr PunctuationSteps punctuationSteps = [] {
    PunctuationSteps steps{};
    for (size_t index = 0; index < punctuation.size(); ++index) {
        const std::string_view spelling = punctuation[index].data();
        size_t state = 0;
        for (size_t prefix = 0; prefix < index; ++prefix) {
            if (spelling.substr(0, spelling.size() - 1) == punctuation[prefix].data()) state = prefix + 1;
        }
        steps[state][static_cast<size_t>(spelling.back())] =
            static_cast<TokenKind>(index + indexOf(TokenKind::LeftParen));
    }
    return steps;
}();

constexpr std::array<CharacterTraits, 256> characterTraits = [] {
    using Lead = CharacterTraits::Lead;
    std::array<CharacterTraits, 256> traits{};
    for (size_t code = 0; code < 128; ++code) {
        const auto character = static_cast<char>(code);
        traits[code].kind = punctuationSteps[0][code];
        if (traits[code].kind != TokenKind::End) traits[code].lead = Lead::Punctuation;
        if (isIdentifierStart(character)) traits[code].lead = Lead::Letter;
        if (isDigit(character)) traits[code].lead = Lead::Digit;
        if (character == ' ' || character == '\t') traits[code].lead = Lead::Blank;
        if (character == '\n' || character == '\r') traits[code].lead = Lead::LineEnd;
    }

    uint8_t bit = 1;
    const auto mayJoin = [&](std::string_view firsts, std::string_view seconds) {
        for (const unsigned char character : firsts) traits[character].asFirst |= bit;
        for (const unsigned char character : seconds) traits[character].asSecond |= bit;
        bit *= 2;
    };
    mayJoin("+-*/%<>=!&|^#", "=\\");
    mayJoin("+-<>&|^#", "+-<>&|^#");
    mayJoin("/", "/*");
    mayJoin(".", "0123456789\\");
    return traits;
}();

}  // namespace shaderkiln
