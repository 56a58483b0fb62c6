#include "compiler/base/near_miss.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "compiler/base/text.hpp"

namespace shaderkiln {
namespace {

constexpr size_t longestName = 64;
constexpr size_t mostEdits = 3;

/// Levenshtein's distance, with letter case free and a swap of neighbours as one edit. It gives up at `limit`.
size_t editDistance(std::string_view from, std::string_view to, size_t limit) {
    std::array<std::array<size_t, longestName + mostEdits + 1>, 3> rows;
    size_t* older = rows[0].data();
    size_t* previous = rows[1].data();
    size_t* current = rows[2].data();
    std::iota(current, current + to.size() + 1, 0);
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
        if (*std::min_element(current, current + to.size() + 1) > limit) return limit;
    }
    return current[to.size()];
}

}  // namespace

NearMiss::NearMiss(std::string_view written)
    : written_(written), bestDistance_(std::min<size_t>(written_.size() / 4, mostEdits) + 1) {}

void NearMiss::consider(std::string_view candidate) {
    const size_t gap = std::max(candidate.size(), written_.size()) - std::min(candidate.size(), written_.size());
    if (gap >= bestDistance_ || candidate == written_ || written_.size() > longestName) return;
    if (const size_t distance = editDistance(written_, candidate, bestDistance_); distance < bestDistance_) {
        best_ = candidate;
        bestDistance_ = distance;
    }
}

}  // namespace shaderkiln
