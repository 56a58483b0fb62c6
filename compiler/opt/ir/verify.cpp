#include "compiler/opt/ir/verify.hpp"

#include <map>
#include <stdexcept>

#include "compiler/base/format.hpp"
#include "compiler/opt/ir/print.hpp"

namespace shaderkiln::opt {
namespace {

class Verifier {
public:
    explicit Verifier(const Module& module) : module_(module), definedIn_(module.end(), nowhere) {}

    void check(const Function& function);

private:
    /// A stretch of code without branches. Its number is higher than its dominator's.
    using Stretch = uint32_t;
    static constexpr Stretch nowhere = UINT32_MAX;

    /// Where a jump may go from here, besides the end of its own arm.
    struct Exits {
        BlockId breaks;
        BlockId loopMerge;
        BlockId continues;
    };

    void require(bool holds, Id id, std::string_view what) const {
        if (holds) return;
        throw std::logic_error(
            formatText("the optimizer has a fault: the marked line {}\n{}", what, print(module_, id)));
    }
    Stretch after(Stretch dominator);
    Stretch commonDominator(Stretch one, Stretch other) const;
    void checkUse(Id user, Id value, Stretch where) const;
    void checkPhis(BlockId block);
    Stretch arrive(BlockId block);
    Stretch checkConstruct(Id id, Stretch here, Exits exits);
    void checkCode(BlockId block, Stretch here, BlockId end, Exits exits);

    const Module& module_;
    IndexedVector<Id, Stretch> definedIn_;
    std::vector<Stretch> dominators_;
    /// For each block, the stretch that each edge comes from.
    std::map<BlockId, std::map<uint32_t, Stretch>> edges_;
};

Verifier::Stretch Verifier::after(Stretch dominator) {
    dominators_.push_back(dominator);
    return static_cast<Stretch>(dominators_.size() - 1);
}

Verifier::Stretch Verifier::commonDominator(Stretch one, Stretch other) const {
    while (one != other) (one > other ? one : other) = dominators_[std::max(one, other)];
    return one;
}

void Verifier::checkUse(Id user, Id value, Stretch where) const {
    const Instruction& definition = module_[value];
    require(definition.hasResult() && !definition.has(Flag::Replaced), user, "uses what is no value");
    if (definition.flags.hasAny({Flag::Global, Flag::Untyped})) return;
    const Stretch home = definedIn_[value];
    require(home != nowhere && commonDominator(home, where) == home, user, "uses a value that does not dominate it");
}

void Verifier::checkPhis(BlockId block) {
    const Block& join = module_.block(block);
    require(edges_[block].size() == join.edges, join.construct, "has a block whose edges are miscounted");
    for (const Id id : join.phis) {
        const Instruction& phi = module_[id];
        require(phi.op == Op::Phi && phi.count == join.edges, id, "is no phi for its block");
        for (const auto& [edge, from] : edges_[block]) {
            require(module_[phi[edge]].type == phi.type, id, "has an operand of another type");
            checkUse(id, phi[edge], from);
        }
    }
}

/// Starts a block, by the edges that are known so far.
Verifier::Stretch Verifier::arrive(BlockId block) {
    const auto& edges = edges_[block];
    Stretch dominator = edges.empty() ? static_cast<Stretch>(dominators_.size() - 1) : edges.begin()->second;
    for (const auto& edge : edges) dominator = commonDominator(dominator, edge.second);
    const Stretch start = after(dominator);
    for (const Id phi : module_.block(block).phis) definedIn_[phi] = start;
    return start;
}

Verifier::Stretch Verifier::checkConstruct(Id id, Stretch here, Exits exits) {
    const Instruction& construct = module_[id];
    const BlockId merge = mergeOf(construct);
    const uint32_t arms = module_.block(merge).arms;
    if (construct.op != ifOp) exits.breaks = merge;
    if (construct.op == loopOp) exits = {merge, merge, continuingOf(construct)};
    for (uint32_t index = 0; index < arms; ++index) {
        const BlockId arm = armOf(construct, index);
        require(module_.block(arm).construct == id, id, "does not own its arm");
        if (construct.op == ifOp || construct.op == scopeOp) {
            checkCode(arm, after(here), merge, exits);
        } else if (construct.op == loopOp && arm == continuingOf(construct)) {
            checkCode(arm, arrive(arm), bodyOf(construct), {merge, merge});
        } else {
            edges_[arm][0] = here;
            checkCode(arm, arrive(arm), index + 1 < arms ? arm + 1 : merge, exits);
        }
    }
    for (uint32_t index = 0; index <= arms; ++index) checkPhis(merge + index);
    return arrive(merge);
}

void Verifier::checkCode(BlockId block, Stretch here, BlockId end, Exits exits) {
    const IdList& code = module_.block(block).code;
    require(!code.empty(), module_.block(block).construct, "has an arm without a terminator");
    for (const Id id : code) {
        const Instruction& instruction = module_[id];
        require(isTerminator(instruction.op) == (id == code.back()), id,
                "ends a block in its middle, or fails to end it");
        for (const Operand operand : instruction.operands()) {
            if (operand.isId) checkUse(id, operand.id(), here);
        }
        definedIn_[id] = here;
        if (isConstruct(instruction.op)) here = checkConstruct(id, here, exits);
        if (instruction.op != jumpOp) continue;
        const BlockId target = instruction.block();
        require(target == end || target == exits.breaks || target == exits.loopMerge || target == exits.continues, id,
                "jumps out of its construct");
        require(edges_[target].emplace(instruction.word(0), here).second, id, "repeats an edge");
    }
}

void Verifier::check(const Function& function) {
    const Stretch start = after(0);
    for (const std::vector<Id>* list : {&function.parameters, &function.variables}) {
        for (const Id id : *list) definedIn_[id] = start;
    }
    checkCode(function.body, start, none, {});
}

}  // namespace

void verify(const Module& module) {
    Verifier verifier(module);
    for (const Function& function : module.functions) verifier.check(function);
}

}  // namespace shaderkiln::opt
