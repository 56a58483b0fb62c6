#include "compiler/preprocess/token_reader.hpp"

namespace shaderkiln {

TokenReader::TokenReader(const Inclusion& inclusion, const SharedText& owner, Workspace& workspace,
                         const Dialect& dialect, TokenCache* cache)
    : start_(inclusion.start),
      cache_(cache),
      names_(&workspace.names),
      dialect_(&dialect),
      cached_(cache ? cache->open(inclusion, owner) : nullptr),
      lexer_(inclusion.text, inclusion.start, workspace.names, workspace.diagnostics, dialect) {}

Token TokenReader::nextInLine() {
    Token token;
    readInLine(token);
    return token;
}

/// A line continuation is all that the lexer asks the dialect about, and the cache takes it to be allowed.
bool TokenReader::isCacheValid() const {
    return cached_ && dialect_->has(Feature::LineContinuation) && !dialect_->warnsOfExtensions();
}

void TokenReader::resume() {
    if (!isCacheValid() || isReplaying() || !lexer_.place().atLineStart) return;
    const CachedText::Stretch stretch = cache_->stretchAt(*cached_, lexer_.place().offset);
    if (stretch.tokens.empty()) return;
    next_ = stretch.tokens.data();
    end_ = next_ + stretch.tokens.size();
    lexer_.moveTo(stretch.end);
}

const CachedText::Group* TokenReader::knownGroup() const {
    return isCacheValid() ? cached_->groups.find(cached_->text.data() + lexer_.place().offset) : nullptr;
}

void TokenReader::rememberGroup(Lexer::Place start, const CachedText::Group& group) {
    if (isCacheValid()) cached_->groups[cached_->text.data() + start.offset] = group;
}

}  // namespace shaderkiln
