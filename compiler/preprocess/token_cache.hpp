#pragma once

#include <map>
#include <memory>
#include <string>

#include <vector>

#include "compiler/base/hash_table.hpp"
#include "compiler/preprocess/lexer.hpp"

namespace shaderkiln {

using SharedText = std::shared_ptr<const std::string>;

/// A token in a form that belongs to no compilation.
struct CachedToken {
    TokenKind kind = TokenKind::End;
    bool spaceBefore = false;
    bool startsLine = false;
    uint32_t offset = 0;    ///< In its text.
    uint32_t spelling = 0;  ///< For `TokenCache::nameOf`.
};

/// What has been learnt of one text. No macro has a say in any of it.
struct CachedText {
    /// The tokens from the start of a line to the end of the next directive, or to the name of an included file, which
    /// is no token.
    struct Stretch {
        std::span<const CachedToken> tokens;  ///< None if the lexer has something to say about them.
        Lexer::Place end;
    };
    /// What a conditional may leave out, if there is nothing to be said about the directives within.
    struct Group {
        Lexer::Place end;  ///< At its `#elif`, `#else` or `#endif`.
        size_t tokensSpent = 0;
    };

    SharedText owner;
    std::string_view text;
    // By the character at which they start.
    PointerMap<char, Stretch> stretches;
    PointerMap<char, Group> groups;
};

/// The tokens of the files that one unit after another reads, as the variants of a program do. A stretch is lexed when
/// a unit first needs it, so the groups that all of them leave out cost nothing. It serves one unit at a time.
class TokenCache {
public:
    /// Call before each unit.
    void beginUnit() { std::fill(unitNames_.begin() + 1, unitNames_.end(), Name(&unknown)); }
    /// Null the first time, since many files are read only once. A path is a hint, and the text is compared.
    std::shared_ptr<CachedText> open(const Inclusion& inclusion, const SharedText& owner);
    CachedText::Stretch stretchAt(CachedText& text, uint32_t offset);
    /// A spelling as a name of the unit's own table.
    Name nameOf(uint32_t spelling, NameTable& unitTable) {
        Name& name = unitNames_[spelling];
        if (name == Name(&unknown)) [[unlikely]]
            name = unitTable.intern(spellings_[spelling].text(), spellings_[spelling].key());
        return name;
    }

    /// Past this, it is better to start again than to keep what may never be read.
    bool isFull() const { return bytes_ > budget; }

private:
    CachedText::Stretch lex(std::string_view text, uint32_t offset);
    uint32_t spellingOf(Name name);

    static constexpr size_t budget = size_t{4} << 20U;
    static constexpr Name::Entry unknown{};

    Arena arena_;
    NameTable names_{arena_};
    // By spelling. The first is that of punctuation, which has no name.
    std::vector<Name> spellings_{Name()};
    std::vector<Name> unitNames_{Name()};
    std::map<std::pair<size_t, std::string>, std::shared_ptr<CachedText>> texts_;  ///< By size and path.
    std::vector<CachedToken> lexed_;
    size_t bytes_ = 0;  ///< An estimate of all that it holds.
};

}  // namespace shaderkiln
