#include "compiler/opt/analysis/trip_count.hpp"

#include <algorithm>
#include <array>

#include "compiler/opt/ir/constants.hpp"
#include "compiler/opt/ir/fold.hpp"
#include "compiler/opt/settings/limits.hpp"

namespace shaderkiln::opt {
namespace {

/// The values of a loop's phis on one trip after another, as far as they are constants.
class Simulation {
public:
    Simulation(Module& module, const Instruction& loop, const Values* values)
        : module_(module), phis_(module.block(bodyOf(loop)).phis), values_(values) {}

    std::optional<uint32_t> repeatsUntil(Id condition, bool truth, uint32_t most);

private:
    struct Variable {
        Id phi;
        Id value;
    };

    Id evaluate(Id id, int& fuel);
    Id evaluate(Id id) {
        int fuel = 2 * limits::lookBack;
        return evaluate(id, fuel);
    }
    Id valueOfPhi(Id phi, int& fuel);

    Module& module_;
    const IdList& phis_;
    const Values* values_;
    std::vector<Variable> variables_;  ///< Those that the test depends on.
    bool isFirstTrip_ = true;
};

Id Simulation::valueOfPhi(Id phi, int& fuel) {
    const auto known = std::ranges::find(variables_, phi, &Variable::phi);
    if (known != variables_.end()) return known->value;
    const bool isFollowed = isFirstTrip_ && variables_.size() < limits::lookBack && std::ranges::count(phis_, phi) != 0;
    return isFollowed ? variables_.emplace_back(Variable{phi, evaluate(module_[phi][0], fuel)}).value : none;
}

/// A constant, or none.
Id Simulation::evaluate(Id id, int& fuel) {
    const Instruction& instruction = module_[id];
    if (isConstant(instruction)) return id;
    if (phis_.empty() || instruction.has(Flag::Global) || --fuel < 0) return none;
    // Rebuilt code has its ids in order, and a loop's phis come first.
    if (const bool precedesLoop = id < phis_.front(); precedesLoop)
        return values_ && isConstant(module_[(*values_)[id]]) ? (*values_)[id] : none;
    if (instruction.op == Op::Phi) return valueOfPhi(id, fuel);
    if (!passiveEffects.has(instruction.effect)) return none;

    Operands operands = copyOf(instruction.operands());
    for (Operand& operand : std::span(operands).subspan(instruction.op == Op::ExtInst ? 2 : 0)) {
        if (operand.isId) operand = evaluate(operand.id(), fuel);
        if (operand.isId && operand.id() == none) return none;
    }
    return foldConstants(module_, withOperands(instruction, operands));
}

std::optional<uint32_t> Simulation::repeatsUntil(Id condition, bool truth, uint32_t most) {
    std::vector<Id> next;
    for (uint32_t repeats = 0;; ++repeats, isFirstTrip_ = false) {
        const Id outcome = evaluate(condition);
        if (outcome == none) return std::nullopt;
        if (uniformValueOf(module_, outcome)->truth() == truth) return repeats;
        if (repeats == most) return std::nullopt;
        // On the first trip, a step may bring up more variables.
        next.clear();
        while (next.size() < variables_.size()) next.push_back(evaluate(module_[variables_[next.size()].phi][1]));
        for (size_t index = 0; index < next.size(); ++index) variables_[index].value = next[index];
    }
}

/// Whether it is a phi to which each trip adds, or from which it subtracts, one amount.
bool isCounter(const Module& module, const Instruction& loop, Id id) {
    if (std::ranges::count(module.block(bodyOf(loop)).phis, id) == 0) return false;
    const Instruction& step = module[module[id][1]];
    return (step.op == Op::IAdd || step.op == Op::ISub) && (step[0] == id) != (step[1] == id);
}

/// As in `for (i = 0; i < n; ++i)`, where `test` is the comparison.
bool countsUpOrDown(const Module& module, const Instruction& loop, const Instruction& test) {
    constexpr std::array orderings = {Op::SLessThan, Op::SLessThanEqual, Op::SGreaterThan, Op::SGreaterThanEqual,
                                      Op::ULessThan, Op::ULessThanEqual, Op::UGreaterThan, Op::UGreaterThanEqual};
    return std::ranges::count(orderings, test.op) != 0 &&
           (isCounter(module, loop, test[0]) || isCounter(module, loop, test[1]));
}

uint32_t mostRepeats(const Module& module, const Instruction& loop, const LoopUse& use, Id condition, bool testsFirst) {
    // After several trips, it would be unknown which trip's values a second exit brings along.
    if (module.block(mergeOf(loop)).edges > 1) return 0;
    if ((loop.word(0) & spv::LoopControl::Unroll) == 0) return testsFirst ? 1 : 0;
    const bool mayGrow = !use.holdsLoops && !use.continuesEarly && countsUpOrDown(module, loop, module[condition]);
    const uint64_t budget = mayGrow ? limits::unrolledSize : limits::smallUnrolledSize;
    return static_cast<uint32_t>(std::clamp<uint64_t>(budget / use.expandedSize, 1, limits::trips));
}

std::optional<Trips> tripsByTest(Module& module, const Instruction& loop, const LoopUse& use, Trips trips,
                                 const Values* values) {
    const Instruction& test = module[module.block(trips.testBlock).code[trips.testPosition]];
    if (test.op != ifOp) return std::nullopt;
    const bool breaksOn = module.breaksOn(test, true, loop);
    if (!breaksOn && !module.breaksOn(test, false, loop)) return std::nullopt;
    trips.breakingArm = armFor(test, breaksOn);
    const uint32_t most = mostRepeats(module, loop, use, test[0], trips.testBlock == bodyOf(loop));
    const std::optional<uint32_t> repeats = Simulation(module, loop, values).repeatsUntil(test[0], breaksOn, most);
    if (!repeats) return std::nullopt;
    trips.repeats = *repeats;
    return trips;
}

}  // namespace

std::optional<Trips> countTrips(Module& module, const Instruction& loop, const LoopUse& use, const Values* values) {
    // A trip becomes a scope that `continue` leaves. No jump can leave two of those, or a switch and one, at once.
    const bool hasOtherExits = module.block(mergeOf(loop)).edges > 1;
    const bool keepsItsJumps = use.continuesFromSwitch || (use.continuesEarly && hasOtherExits);
    if (keepsItsJumps || (loop.word(0) & spv::LoopControl::DontUnroll) != 0) return std::nullopt;

    const IdList& body = module.block(bodyOf(loop)).code;
    const auto first = std::ranges::find_if(body, [&](Id id) { return isConstruct(module[id].op); });
    if (first != body.end()) {
        const Trips atStart{bodyOf(loop), static_cast<size_t>(first - body.begin())};
        if (const std::optional<Trips> trips = tripsByTest(module, loop, use, atStart, values)) return trips;
    }
    const size_t length = module.block(continuingOf(loop)).code.size();
    return length < 2 ? std::nullopt : tripsByTest(module, loop, use, {continuingOf(loop), length - 2}, values);
}

}  // namespace shaderkiln::opt
