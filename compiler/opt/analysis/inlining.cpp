#include "compiler/opt/analysis/inlining.hpp"

#include <algorithm>

#include "compiler/opt/settings/limits.hpp"

namespace shaderkiln::opt {
namespace {

/// A mention of a function: a call, or a callback as cooperative matrices take.
struct Use {
    Id user;
    uint32_t callee = 0;
    uint32_t nesting = 0;
    bool isInContinuing = false;
};

struct Summary {
    std::vector<Use> uses;
    uint32_t timesUsed = 0;
    // The next three come to include what is inlined into the function.
    uint64_t size = 0;
    uint32_t depth = 0;
    bool mayNotReturn = false;
    bool isInlinable = false;
};

class Planner {
public:
    Planner(Module& module, Inlining inlining)
        : module_(module), inlining_(inlining), summaries_(module.functions.size()) {}

    bool plan();

private:
    void summarize(Summary& summary, BlockId block, uint32_t nesting, bool isInContinuing);
    std::vector<uint32_t> calleesFirst() const;
    bool inlines(const Use& use) const;
    void decide(Summary& summary);

    Module& module_;
    const Inlining inlining_;
    std::vector<Summary> summaries_;
    uint64_t growth_ = 0;
    bool duplicatesCode_ = false;
};

void Planner::summarize(Summary& summary, BlockId block, uint32_t nesting, bool isInContinuing) {
    summary.depth = std::max(summary.depth, nesting);
    for (const Id id : module_.block(block).code) {
        const Instruction& instruction = module_[id];
        if (instruction.effect != Effect::Note) ++summary.size;
        if (instruction.op == loopOp || isAbort(instruction.op)) summary.mayNotReturn = true;
        if (isConstruct(instruction.op)) {
            for (const BlockId arm : module_.armsOf(instruction)) {
                const bool continues = instruction.op == loopOp && arm == continuingOf(instruction);
                summarize(summary, arm, nesting + 1, isInContinuing || continues);
            }
        } else if (instruction.effect == Effect::Writes && instruction.op != Op::Store) {
            for (const Operand operand : instruction.operands()) {
                if (!operand.isId || module_[operand.id()].op != Op::Function) continue;
                const uint32_t callee = module_[operand.id()].position();
                summary.uses.push_back({id, callee, nesting, isInContinuing});
                ++summaries_[callee].timesUsed;
            }
        }
    }
}

/// Without recursion, since a chain of calls may be of any length.
std::vector<uint32_t> Planner::calleesFirst() const {
    struct Visit {
        uint32_t function;
        size_t nextUse;
    };
    std::vector<uint32_t> order;
    std::vector<bool> isSeen(summaries_.size());
    std::vector<Visit> path = {{module_[module_.entryPoint].position(), 0}};
    isSeen[path[0].function] = true;
    while (!path.empty()) {
        Visit& visit = path.back();
        const std::vector<Use>& uses = summaries_[visit.function].uses;
        if (visit.nextUse == uses.size()) {
            order.push_back(visit.function);
            path.pop_back();
        } else if (const uint32_t callee = uses[visit.nextUse++].callee; !isSeen[callee]) {
            isSeen[callee] = true;
            path.push_back({callee, 0});
        }
    }
    return order;
}

bool Planner::inlines(const Use& use) const {
    const Summary& callee = summaries_[use.callee];
    // SPIR-V's rules for structured control flow: every path through a continue construct must reach the back edge.
    const bool fitsHere = use.nesting <= limits::nestingAroundCall && !(use.isInContinuing && callee.mayNotReturn);
    return module_[use.user].op == Op::FunctionCall && callee.isInlinable && fitsHere;
}

void Planner::decide(Summary& summary) {
    for (const Use& use : summary.uses) {
        if (!inlines(use)) {
            module_.functions[use.callee].isNeeded = true;
            continue;
        }
        const Summary& callee = summaries_[use.callee];
        module_[use.user].flags.add(Flag::Inlined);
        summary.size += callee.size;
        summary.depth = std::max(summary.depth, use.nesting + 1 + callee.depth);
        summary.mayNotReturn = summary.mayNotReturn || callee.mayNotReturn;
    }
    if (inlining_ == Inlining::None || summary.timesUsed == 0 || summary.depth > limits::inlinedDepth) return;
    const uint64_t growth = (summary.timesUsed - 1) * summary.size;
    const uint64_t largest = inlining_ == Inlining::Full ? limits::inlinedSize : limits::smallInlinedSize;
    summary.isInlinable = growth == 0 || (summary.size <= largest && growth_ + growth <= limits::inliningGrowth);
    if (!summary.isInlinable) return;
    growth_ += growth;
    duplicatesCode_ = duplicatesCode_ || (growth != 0 && summary.size > limits::smallInlinedSize);
}

bool Planner::plan() {
    for (size_t index = 0; index < summaries_.size(); ++index) {
        Function& function = module_.functions[index];
        function.isNeeded = function.id == module_.entryPoint;
        summarize(summaries_[index], function.body, 0, false);
    }
    const std::vector<uint32_t> order = calleesFirst();
    for (const uint32_t index : order) decide(summaries_[index]);

    std::vector<Function> ordered;
    for (const uint32_t index : order) ordered.push_back(std::move(module_.functions[index]));
    module_.setFunctions(std::move(ordered));
    return duplicatesCode_;
}

}  // namespace

bool planInlining(Module& module, Inlining inlining) {
    return Planner(module, inlining).plan();
}

}  // namespace shaderkiln::opt
