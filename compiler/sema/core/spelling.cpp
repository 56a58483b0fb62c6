#include "compiler/sema/core/spelling.hpp"

#include <numeric>

#include "compiler/base/text.hpp"

namespace shaderkiln {
namespace {

/// Levenshtein's distance, with letter case free and a swap of neighbours as one edit.
size_t editDistance(std::string_view from, std::string_view to) {
    std::vector<size_t> older(to.size() + 1);
    std::vector<size_t> previous(to.size() + 1);
    std::vector<size_t> current(to.size() + 1);
    std::iota(current.begin(), current.end(), 0);
    for (size_t i = 1; i <= from.size(); ++i) {
        std::swap(older, previous);
        std::swap(previous, current);
        current[0] = i;
        for (size_t j = 1; j <= to.size(); ++j) {
            const size_t change = toLower(from[i - 1]) == toLower(to[j - 1]) ? 0 : 1;
            current[j] = std::min({previous[j] + 1, current[j - 1] + 1, previous[j - 1] + change});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
                current[j] = std::min(current[j], older[j - 2] + 1);
            }
        }
    }
    return current.back();
}

}  // namespace

NearMiss::NearMiss(Name written)
    : written_(written.text()), bestDistance_(std::min<size_t>(written_.size() / 4, 3) + 1) {}

void NearMiss::consider(std::string_view candidate) {
    constexpr size_t longest = 64;
    const size_t gap = std::max(candidate.size(), written_.size()) - std::min(candidate.size(), written_.size());
    if (gap >= bestDistance_ || candidate == written_ || written_.size() > longest) return;
    if (const size_t distance = editDistance(written_, candidate); distance < bestDistance_) {
        best_ = candidate;
        bestDistance_ = distance;
    }
}

void NearMiss::considerSymbols(const Checker& checker) {
    for (const Symbol* symbol : checker.scopes.all()) {
        if (!symbol->variable || !symbol->variable->type->isError()) consider(symbol->name.text());
    }
}

void NearMiss::considerWords(const Checker& checker, EnumSet<lang::WordKind> kinds) {
    for (const lang::Word& word : lang::table<lang::Word>()) {
        if (kinds.has(word.kind) && checker.dialect.allows(*word.gate)) consider(word.name.view());
    }
}

void NearMiss::suggest(Diagnostic& diagnostic) const {
    if (!best_.empty()) diagnostic.message += formatText("; did you mean '{}'?", best_);
}

}  // namespace shaderkiln
