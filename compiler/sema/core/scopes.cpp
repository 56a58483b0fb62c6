#include "compiler/sema/core/scopes.hpp"

namespace shaderkiln {

void Scopes::pop() {
    for (; !declared_.empty() && declared_.back()->depth == depth_; declared_.pop_back()) {
        innermost_[declared_.back()->name] = declared_.back()->hidden;
    }
    while (!precisions_.empty() && precisions_.back().depth == depth_) precisions_.pop_back();
    --depth_;
}

Symbol* Scopes::findInThisScope(Name name) const {
    Symbol* symbol = find(name);
    return symbol && symbol->depth == depth_ ? symbol : nullptr;
}

Symbol* Scopes::add(Symbol symbol) {
    Symbol*& slot = innermost_[symbol.name];
    symbol.depth = depth_;
    symbol.hidden = slot;
    slot = arena_.make(symbol);
    declared_.push_back(slot);
    return slot;
}

std::optional<Precision> Scopes::defaultPrecision(Shape key) const {
    const auto found = std::ranges::find(precisions_.rbegin(), precisions_.rend(), key, &DefaultPrecision::key);
    return found == precisions_.rend() ? std::nullopt : std::optional(found->precision);
}

}  // namespace shaderkiln
