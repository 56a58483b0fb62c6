#include "compiler/opt/optimizer.hpp"

#include <algorithm>
#include <array>

#include "compiler/base/check.hpp"
#include "compiler/base/format.hpp"
#include "compiler/opt/analysis/inlining.hpp"
#include "compiler/opt/ir/reader.hpp"
#include "compiler/opt/ir/verify.hpp"
#include "compiler/opt/ir/writer.hpp"
#include "compiler/opt/parameters.hpp"
#include "compiler/opt/rebuild/rebuild.hpp"
#include "compiler/opt/settings/limits.hpp"
#include "compiler/opt/stages/plan.hpp"
#include "compiler/opt/stages/varyings.hpp"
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

struct Outcome {
    std::optional<std::vector<uint32_t>> words;
    bool hasDuplicatedFunctions = false;
    bool hasUnrolled = false;
    bool readsDroppedInput = false;
};

/// A module, and what it can do without.
struct Subject {
    std::span<const uint32_t> words;
    const InterfaceTrim& trim;

    void limit(Module& module) const {
        module.wordBudget = Budget(limits::work + limits::workPerWord * words.size());
        module.joinBudget = Budget(limits::joinWork);
    }
};

/// Reads the subject into `module`, and improves it there.
Outcome improve(Module& module, Subject subject, const OptimizerOptions& options, Inlining inlining) {
    const auto check = [&] {
        if (checksInvariants || options.checksInvariants) verify(module);
    };
    readModule(subject.words, module);
    applyTrim(module, subject.trim);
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
    if (passByPointer(module)) {
        sweep(module, disabled.has(Pass::DeadCode));
        check();
    }
    return {std::nullopt, duplicates, progress.unrolledSize != 0};
}

Outcome transform(Module& module, Subject subject, const OptimizerOptions& options, Inlining inlining) {
    Outcome outcome = improve(module, subject, options, inlining);
    outcome.readsDroppedInput = !dropInputs(module, subject.trim);
    outcome.words = writeModule(module, options);
    return outcome;
}

Outcome tryWithinBudget(Subject subject, const OptimizerOptions& options, Inlining inlining) {
    try {
        Module module;
        subject.limit(module);
        return transform(module, subject, options, inlining);
    } catch (const OverBudget&) {
        return {};
    }
}

/// Inlining and unrolling make a module smaller as often as larger, and only trying tells which.
void tryForSmaller(Subject subject, OptimizerOptions options, Outcome& best) {
    const auto consider = [&](Inlining inlining) {
        Outcome other = tryWithinBudget(subject, options, inlining);
        // It may take unrolling or inlining to see that an input does not matter.
        if (!other.words || other.readsDroppedInput) return;
        if (!best.words || other.words->size() < best.words->size()) best.words = std::move(other.words);
    };
    options.disabledPasses.add(Pass::Unroll);
    if (best.hasUnrolled) consider(Inlining::Full);
    if (best.hasDuplicatedFunctions) consider(Inlining::Sparing);
}

std::optional<std::vector<uint32_t>> optimizeWellFormed(Subject subject, OptimizerOptions options) {
    Outcome outcome = tryWithinBudget(subject, options, Inlining::Full);
    if (options.level == Optimization::Size) tryForSmaller(subject, options, outcome);
    if (outcome.words) return std::move(outcome.words);
    // Without these passes nothing grows, and the input was within SPIR-V's limits.
    options.disabledPasses |= {Pass::Inline, Pass::Split, Pass::Ssa, Pass::Forward, Pass::Unroll};
    Module module;
    return transform(module, subject, options, Inlining::None).words;
}

StageFacts study(Subject subject, const OptimizerOptions& options) {
    Module written;
    readModule(subject.words, written);
    Module improved;
    subject.limit(improved);
    improve(improved, subject, options, Inlining::Full);
    return factsOf(written, improved);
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

std::optional<std::vector<uint32_t>> optimize(std::span<const uint32_t> module, const OptimizerOptions& options,
                                              const InterfaceTrim& trim) {
    try {
        return opt::optimizeWellFormed({module, trim}, options);
    } catch (const opt::Malformed&) {
        return std::nullopt;
    }
}

std::vector<InterfaceTrim> planAcrossStages(std::span<const std::span<const uint32_t>> modules,
                                            const OptimizerOptions& options) {
    std::vector<InterfaceTrim> nothing(modules.size());
    if (modules.size() < 2 || options.disabledPasses.has(Pass::DeadCode)) return nothing;
    try {
        return opt::planTrims(modules.size(), [&](size_t stage, const InterfaceTrim& trim) {
            return opt::study({modules[stage], trim}, options);
        });
    } catch (const opt::Malformed&) {
        return nothing;
    } catch (const opt::OverBudget&) {
        return nothing;
    }
}

}  // namespace shaderkiln
