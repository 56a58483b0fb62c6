#include "compiler/opt/optimizer.hpp"

#include <algorithm>
#include <array>

#include "compiler/base/format.hpp"
#include "compiler/opt/analysis/inlining.hpp"
#include "compiler/opt/ir/decoder.hpp"
#include "compiler/opt/ir/reader.hpp"
#include "compiler/opt/ir/verify.hpp"
#include "compiler/opt/ir/writer.hpp"
#include "compiler/opt/limits.hpp"
#include "compiler/opt/rebuild/rebuild.hpp"
#include "compiler/opt/sweep.hpp"

namespace shaderkiln {
namespace opt {
namespace {

constexpr std::array<std::array<char, 13>, passCount> namesOfPasses = {{
    {"inline"},
    {"split"},
    {"ssa"},
    {"forward"},
    {"fold"},
    {"algebra"},
    {"composites"},
    {"number"},
    {"branches"},
    {"select"},
    {"unroll"},
    {"dead-code"},
    {"merge-blocks"},
}};

#ifdef NDEBUG
constexpr bool isDebugBuild = false;
#else
constexpr bool isDebugBuild = true;
#endif

struct Outcome {
    std::optional<std::vector<uint32_t>> words;
    bool hasDuplicatedFunctions = false;
    bool hasUnrolled = false;
};

Outcome transform(std::span<const uint32_t> words, const OptimizerOptions& options, Inlining inlining,
                  uint64_t allowance) {
    Module module(Decoder(words).bound(), allowance);
    const auto check = [&] {
        if (isDebugBuild || options.checksInvariants) verify(module);
    };
    readModule(words, module);
    const Passes disabled = options.disabledPasses;
    const bool duplicates = planInlining(module, disabled.has(Pass::Inline) ? Inlining::None : inlining);
    check();

    // The first round makes the values that the second can count trips with, and choose between.
    Progress progress;
    for (int round = 0; round < limits::rounds && (round < 2 || progress.invitesAnotherRound); ++round) {
        progress.invitesAnotherRound = false;
        rebuild(module, disabled, progress);
        if (sweep(module, disabled.has(Pass::DeadCode))) progress.invitesAnotherRound = true;
        check();
    }
    return {writeModule(module, options), duplicates, progress.unrolledSize != 0};
}

Outcome tryWithinBudget(std::span<const uint32_t> words, const OptimizerOptions& options, Inlining inlining) {
    try {
        return transform(words, options, inlining, limits::work + limits::workPerWord * words.size());
    } catch (const OverBudget&) {
        return {};
    }
}

/// Inlining and unrolling make a module smaller as often as larger, and only trying tells which.
void tryForSmaller(std::span<const uint32_t> words, OptimizerOptions options, Outcome& best) {
    const auto consider = [&](Inlining inlining) {
        std::optional<std::vector<uint32_t>> other = tryWithinBudget(words, options, inlining).words;
        if (other && (!best.words || other->size() < best.words->size())) best.words = std::move(other);
    };
    options.disabledPasses.add(Pass::Unroll);
    if (best.hasUnrolled) consider(Inlining::Full);
    if (best.hasDuplicatedFunctions) consider(Inlining::Sparing);
}

std::optional<std::vector<uint32_t>> optimizeWellFormed(std::span<const uint32_t> words, OptimizerOptions options) {
    Outcome outcome = tryWithinBudget(words, options, Inlining::Full);
    if (options.level == Optimization::Size) tryForSmaller(words, options, outcome);
    if (outcome.words) return std::move(outcome.words);
    // Without these passes nothing grows, and the input was within SPIR-V's limits.
    options.disabledPasses |= {Pass::Inline, Pass::Split, Pass::Ssa, Pass::Forward, Pass::Unroll};
    return transform(words, options, Inlining::None, UINT64_MAX).words;
}

}  // namespace
}  // namespace opt

std::string_view nameOf(Pass pass) {
    return opt::namesOfPasses[indexOf(pass)].data();
}

std::optional<Pass> passNamed(std::string_view name) {
    for (size_t index = 0; index < passCount; ++index) {
        if (const auto pass = static_cast<Pass>(index); nameOf(pass) == name) return pass;
    }
    return std::nullopt;
}

std::string passNames() {
    std::string names;
    for (const auto& name : opt::namesOfPasses) appendItem(names, name.data(), ", ");
    return names;
}

std::optional<std::vector<uint32_t>> optimize(std::span<const uint32_t> module, const OptimizerOptions& options) {
    try {
        return opt::optimizeWellFormed(module, options);
    } catch (const opt::Malformed&) {
        return std::nullopt;
    }
}

}  // namespace shaderkiln
