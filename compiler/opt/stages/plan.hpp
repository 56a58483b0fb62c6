// Optimizing across stages. This folder finds a module's inputs and outputs (`varyings.hpp`), decides from those of a
// whole program what each stage can do without, and takes that out (`trim.cpp`).
//
// The plan is plain data, apart from any module, so that each stage can then be optimized and cached alone. An output
// may go only if no input that stays covers any of its locations. Where that is in doubt, both stages stay as they are.

#pragma once

#include <functional>
#include <vector>

#include "compiler/opt/ir/module.hpp"
#include "compiler/opt/settings/trim.hpp"

namespace shaderkiln::opt {

/// What the neighbours of a stage need to know of a varying.
struct VaryingFacts {
    VaryingKey key;
    /// Of a scalar, a vector or a matrix.
    Shape shape;
    std::vector<uint32_t> layout;
    bool isPinned = false;
    bool isRead = false;
    /// The bits of each component, for an output that is always written alike.
    std::vector<uint64_t> constant;
};

struct StageFacts {
    std::vector<VaryingFacts> inputs;
    std::vector<VaryingFacts> outputs;
};

/// What may go depends on the module as it was `written`, to which a trim is applied. What is used and what is constant
/// shows only once it is `improved`.
StageFacts factsOf(const Module& written, const Module& improved);

using Study = std::function<StageFacts(size_t stage, const InterfaceTrim& trim)>;

/// Constants flow forwards through the stages, and then the lack of readers backwards.
std::vector<InterfaceTrim> planTrims(size_t stageCount, const Study& study);

}  // namespace shaderkiln::opt
