#include "compiler/opt/sweep.hpp"

#include <algorithm>
#include <utility>

#include "compiler/opt/analysis/demand.hpp"
#include "compiler/opt/ir/constants.hpp"
#include "compiler/opt/ir/pointers.hpp"

namespace shaderkiln::opt {
namespace {

/// For `if (x == 1) break;` and its like, where `x` is in memory that can change. Nothing says that such a loop ends,
/// so it stays.
bool waitsForMemory(const Module& module, const Instruction& test, const Instruction& loop) {
    if (test.op != ifOp) return false;
    const auto breaks = [&](bool side) {
        return module[module.block(armFor(test, side)).code.back()].jumpsTo(mergeOf(loop));
    };
    const auto loadsChangeable = [&](Operand operand) {
        return operand.isId && module[operand.id()].op == Op::Load &&
               !module[module[operand.id()][0]].has(Flag::ReadOnly);
    };
    return (breaks(true) || breaks(false)) &&
           (loadsChangeable(test[0]) || std::ranges::any_of(module[test[0]].operands(), loadsChangeable));
}

/// Everything is dead until an effect proves to need it. An instruction needs its operands and the construct around it.
class Sweep {
public:
    Sweep(Module& module, bool keepsEverything)
        : module_(module), keepsEverything_(keepsEverything), entries_(module.end()) {}

    bool run();

private:
    struct Entry {
        Id construct;
        /// A list of what comes alive with this: the stores to a variable, or the jumps that leave a construct.
        Id firstFollower;
        Id nextFollower;
        Demand demand = 0;
    };

    void mark(Id id, Demand demand = wholeValue) {
        Demand& known = entries_[id].demand;
        if (id == none || (demand & ~known) == 0) return;
        known |= demand;
        pending_.push_back(id);
    }
    bool isLive(Id id) const { return entries_[id].demand != 0; }
    void follow(Id leader, Id follower);
    void scan(BlockId block, Id construct, Id loop);
    void scanInstruction(Id id, Id loop);
    void visit(Id id);
    void dropDeadOperands(Instruction& instruction);
    bool keepNote(Instruction& note);
    void prune(BlockId block);

    Module& module_;
    const bool keepsEverything_;
    IndexedVector<Id, Entry> entries_;
    std::vector<Id> pending_;
    bool droppedOperands_ = false;
};

void Sweep::follow(Id leader, Id follower) {
    if (isLive(leader)) return mark(follower);
    entries_[follower].nextFollower = std::exchange(entries_[leader].firstFollower, follower);
}

void Sweep::scanInstruction(Id id, Id loop) {
    const Instruction& instruction = module_[id];
    if (instruction.op == jumpOp) {
        if (const Id left = module_.block(instruction.block()).construct; left != entries_[id].construct)
            follow(left, id);
    } else if (isConstruct(instruction.op)) {
        const Block& merge = module_.block(mergeOf(instruction));
        // Nothing could come after it.
        if (merge.edges == 0) mark(id);
        if (loop != none && waitsForMemory(module_, instruction, module_[loop])) mark(loop);
        for (const Id phi : merge.phis) {
            entries_[phi].construct = id;
            if (keepsEverything_) mark(phi);
        }
        for (const BlockId arm : module_.armsOf(instruction)) scan(arm, id, instruction.op == loopOp ? id : loop);
    } else if (instruction.op == Op::Store && instruction.effect == Effect::Writes) {
        const Id root = rootOf(module_, instruction[0]);
        const bool isVolatile = (accessMaskOf(instruction) & spv::MemoryAccess::Volatile) != 0;
        isInternalVariable(module_[root]) && !isVolatile ? follow(root, id) : mark(id);
    } else if (instruction.effect == Effect::Writes || isTerminator(instruction.op)) {
        mark(id);
    } else if (instruction.effect == Effect::Watches) {
        mark(loop);
    }
}

void Sweep::scan(BlockId block, Id construct, Id loop) {
    for (const IdList* list : {&module_.block(block).phis, &module_.block(block).code}) {
        for (const Id id : *list) {
            entries_[id].construct = construct;
            if (module_[id].effect == Effect::Note) continue;
            if (keepsEverything_) mark(id);
            scanInstruction(id, loop);
        }
    }
}

void Sweep::visit(Id id) {
    Instruction& instruction = module_[id];
    for (Id follower = std::exchange(entries_[id].firstFollower, none); follower != none;
         follower = entries_[follower].nextFollower)
        mark(follower);
    if (instruction.op == Op::Function) scan(module_.function(id).body, none, none);
    if (instruction.has(Flag::Global)) return;
    mark(entries_[id].construct);
    const bool needsParts = needsOnlyParts(module_, instruction);
    for (size_t index = 0; index < instruction.count; ++index) {
        Operand& operand = instruction.first[index];
        if (!operand.isId) continue;
        operand = module_.resolved(operand.id());
        mark(operand.id(), needsParts ? demandOn(module_, instruction, index, entries_[id].demand) : wholeValue);
    }
}

/// Of an instruction that puts a vector together, only some of whose components are needed.
void Sweep::dropDeadOperands(Instruction& instruction) {
    for (Operand& operand : instruction.operands()) {
        if (!operand.isId || isLive(operand.id()) || module_[operand.id()].has(Flag::Global)) continue;
        operand = unneededValue(module_, module_[operand.id()].type);
        droppedOperands_ = true;
    }
}

/// A debugger is told that a value is gone, so that it does not show an older one.
bool Sweep::keepNote(Instruction& note) {
    const bool notesValue = module_.isDebugOp(note, spv::DebugOp::DebugValue);
    if (!notesValue && !module_.isDebugOp(note, spv::DebugOp::DebugDeclare)) return true;
    const Id subject = module_.resolved(note[notedOperand]);
    note.first[notedOperand] = subject;
    const Instruction& noted = module_[subject];
    if (isLive(subject) || noted.op == Op::FunctionParameter || (noted.has(Flag::Global) && notesValue)) return true;
    if (notesValue) note.first[notedOperand] = undefinedValue(module_, noted.type);
    return notesValue;
}

void Sweep::prune(BlockId block) {
    std::erase_if(module_.block(block).phis, [&](Id id) { return !isLive(id); });
    std::erase_if(module_.block(block).code, [&](Id id) {
        Instruction& instruction = module_[id];
        if (instruction.effect == Effect::Note) return !keepNote(instruction);
        if (isConstruct(instruction.op) && isLive(id)) {
            prune(mergeOf(instruction));
            for (const BlockId arm : module_.armsOf(instruction)) prune(arm);
        }
        const bool buildsVector = instruction.op == Op::VectorShuffle || instruction.op == Op::CompositeInsert ||
                                  instruction.op == Op::CompositeConstruct;
        if (buildsVector && isLive(id)) dropDeadOperands(instruction);
        return !isLive(id) && instruction.op != jumpOp;
    });
}

bool Sweep::run() {
    mark(module_.entryPoint);
    while (!pending_.empty()) {
        const Id id = pending_.back();
        pending_.pop_back();
        visit(id);
    }
    std::vector<Function> live;
    for (Function& function : module_.functions) {
        if (!isLive(function.id)) continue;
        std::erase_if(function.variables, [&](Id id) { return !isLive(id); });
        prune(function.body);
        live.push_back(std::move(function));
    }
    module_.setFunctions(std::move(live));
    return droppedOperands_;
}

}  // namespace

bool sweep(Module& module, bool keepsEverything) {
    return Sweep(module, keepsEverything).run();
}

}  // namespace shaderkiln::opt
