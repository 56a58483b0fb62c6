#include "compiler/preprocess/token_cache.hpp"

namespace shaderkiln {
namespace {

/// About what a node of a map or an entry of the name table takes.
constexpr size_t bytesOfEntry = 96;

}  // namespace

std::shared_ptr<CachedText> TokenCache::open(const Inclusion& inclusion, const SharedText& owner) {
    const std::string_view text = inclusion.text;
    if (text.size() > budget / 2 || isFull()) return nullptr;
    const auto [entry, isNew] = texts_.try_emplace({text.size(), inclusion.path});
    std::shared_ptr<CachedText>& known = entry->second;
    if (isNew) {
        bytes_ += bytesOfEntry + inclusion.path.size();
    } else if (!known) {
        known = std::make_shared<CachedText>(CachedText{owner, text});
        bytes_ += text.size();
    } else if (known->owner != owner && known->text != text) {
        known = nullptr;
    }
    return known;
}

CachedText::Stretch TokenCache::stretchAt(CachedText& text, uint32_t offset) {
    const char* start = text.text.data() + offset;
    if (const CachedText::Stretch* known = text.stretches.find(start)) return *known;
    return text.stretches[start] = lex(text.text, offset);
}

CachedText::Stretch TokenCache::lex(std::string_view text, uint32_t offset) {
    SourceMap sources;
    const SourceLoc start = sources.add({}, text).start;
    Diagnostics diagnostics(sources, WarningPolicy::Suppress, LapsePolicy::Refuse, {});
    const Dialect continuesLines({460, Profile::Core}, Stage::Vertex, {});
    Lexer lexer(text, start, names_, diagnostics, continuesLines);
    lexer.moveTo({offset});

    lexed_.clear();
    Token token;
    const auto keep = [&] {
        lexed_.push_back(
            {token.kind, token.spaceBefore, token.startsLine, token.loc.offset - start.offset, spellingOf(token.name)});
    };
    try {
        do {
            lexer.read(token);
            keep();
        } while (!token.is(TokenKind::End) && !token.startsDirective());
        while (!token.endsLine() && !token.isWord("include")) {
            lexer.readInLine(token);
            keep();
        }
    } catch (const Abandoned&) {
        return {};
    }
    if (diagnostics.complaintCount() != 0) return {};
    bytes_ += bytesOfEntry + lexed_.size() * sizeof(CachedToken);
    return {arena_.copy(lexed_), lexer.place()};
}

uint32_t TokenCache::spellingOf(Name name) {
    if (!name) return 0;
    const uint32_t spelling = name.id() + 1;
    if (spelling >= spellings_.size()) {
        spellings_.resize(spelling + 1);
        unitNames_.resize(spelling + 1, Name(&unknown));
        bytes_ += bytesOfEntry;
    }
    spellings_[spelling] = name;
    return spelling;
}

}  // namespace shaderkiln
