#include "compiler/opt/analysis/usage.hpp"

#include <algorithm>
#include <utility>

#include "compiler/opt/analysis/trip_count.hpp"
#include "compiler/opt/ir/constants.hpp"
#include "compiler/opt/ir/pointers.hpp"
#include "compiler/opt/settings/limits.hpp"

namespace shaderkiln::opt {
namespace {

void addIndexedType(VariableUse& use, Id type) {
    if (std::ranges::count(use.indexedTypes, type) == 0) use.indexedTypes.push_back(type);
}

}  // namespace

Usage::Usage(Module& module)
    : module_(module), indices_(module.end()), functionWrites_(module.functions.size()), isOpen_(module.endOfBlocks()) {
    for (const Function& function : module.functions) {
        function_ = &function;
        scan(function.body);
    }
    for (uint32_t index = 1; index < loops_.size(); ++index) {
        std::erase_if(loops_[index].writes.variables, [&](Id root) {
            const Variable& variable = variables_[indices_[root]];
            return variable.use.declaringStore != none && variable.declaredAt > index;
        });
    }
}

bool Usage::isSparselyUsed(Id load) const {
    if (module_[load].op != Op::Load || !module_.typeOf(load).isAggregate()) return false;
    constexpr uint32_t partsForEachLoad = 8;
    const Type& type = module_.typeOf(load);
    const uint32_t extracts = extractsFromLoads_.at(load);
    return extracts < type.parts &&
           extracts * partsForEachLoad <= (type.leaves != 0 ? type.leaves : limits::splitParts);
}

Usage::Variable* Usage::variableAt(Id root) {
    if (indices_[root] != 0) return &variables_[indices_[root]];
    const Instruction& pointer = module_[root];
    if (pointer.op != Op::Variable && pointer.op != Op::FunctionParameter) return nullptr;
    const Type& type = module_.type(pointer.type);
    const bool isOwn = type.storage == StorageClass::Function || type.storage == StorageClass::Private;
    if (!type.is(Type::Kind::Pointer) || !isOwn) return nullptr;
    indices_[root] = static_cast<uint32_t>(variables_.size());
    Variable& variable = variables_.emplace_back();
    variable.use.escapes = pointer.op == Op::Variable && !isPrivateVariable(pointer);
    return &variable;
}

/// Notes a use, and returns the variable if it is one of those that are tracked.
Usage::Variable* Usage::touch(Id pointer, BlockId block, Id wholeStore) {
    const Id root = rootOf(module_, pointer);
    Variable* variable = variableAt(root);
    if (!variable) return nullptr;
    VariableUse& use = variable->use;
    if (use.user == none) {
        use.user = function_->id;
        use.declaringStore = wholeStore;
        variable->home = block;
        variable->declaredAt = static_cast<uint32_t>(loops_.size());
    } else if (!isOpen_[variable->home]) {
        use.declaringStore = none;
        use.hasSeveralUsers = use.hasSeveralUsers || use.user != function_->id;
    }
    return variable;
}

Writes& Usage::currentWrites() {
    return openLoops_.empty() ? functionWrites_[module_[function_->id].position()]
                              : loops_[openLoops_.back().index].writes;
}

void Usage::addWrite(Id root) {
    Variable* variable = variableAt(root);
    const Space space = spaceOf(module_, root);
    // A caller's loops see the private variables of its callees only as memory.
    const bool isSeenByCallers = !variable || module_[root].has(Flag::Global);
    if (space == Space::Invocation && isSeenByCallers) currentWrites().invocationMemory = true;
    if (space == Space::Buffers) currentWrites().buffers = true;
    if (!variable || openLoops_.empty()) return;
    if (const uint32_t loop = openLoops_.back().index; std::exchange(variable->listedIn, loop) != loop)
        currentWrites().variables.push_back(root);
}

void Usage::addWrites(const Writes& writes) {
    for (const Id root : writes.variables) addWrite(root);
    currentWrites().invocationMemory |= writes.invocationMemory;
    currentWrites().buffers |= writes.buffers;
}

void Usage::scanIndices(const Instruction& chain) {
    Variable* variable = variableAt(rootOf(module_, chain[0]));
    if (!variable) return;
    Id type = module_.typeOf(chain[0]).element;
    for (const Operand index : indicesOf(chain)) {
        // A vector's components can be chosen at run time even if it is a value.
        if (module_.type(type).is(Type::Kind::Vector)) return;
        const std::optional<uint32_t> known = constantIndex(module_, index.id());
        if (!known || *known >= module_.type(type).parts) return addIndexedType(variable->use, type);
        type = module_.partType(type, *known);
    }
}

void Usage::scanAccess(Id id, BlockId block) {
    const Instruction& access = module_[id];
    const bool isStore = access.op == Op::Store;
    Variable* variable = touch(access[0], block, isStore && module_[access[0]].op == Op::Variable ? id : none);
    if (variable && (accessMaskOf(access) & spv::MemoryAccess::Volatile) != 0) variable->use.escapes = true;
    if (isStore) addWrite(rootOf(module_, access[0]));
}

void Usage::scanInlinedCall(const Instruction& call, BlockId block) {
    const Function& callee = module_.function(call[0]);
    addWrites(functionWrites_[module_[callee.id].position()]);
    for (size_t index = 0; index < callee.parameters.size(); ++index) {
        Variable* argument = touch(call[index + 1], block);
        if (!argument) continue;
        const VariableUse& parameter = ofVariable(callee.parameters[index]);
        argument->use.escapes |= parameter.escapes;
        for (const Id type : parameter.indexedTypes) addIndexedType(argument->use, type);
        addWrite(rootOf(module_, call[index + 1]));
    }
}

void Usage::scanOther(const Instruction& instruction, BlockId block) {
    if (instruction.effect == Effect::Writes && !isTerminator(instruction.op))
        addWrites({.invocationMemory = true, .buffers = true});
    for (const Operand operand : instruction.operands()) {
        if (!operand.isId) continue;
        if (Variable* variable = touch(operand.id(), block)) variable->use.escapes = true;
    }
}

void Usage::scanJump(const Instruction& jump, BlockId block) {
    if (openLoops_.empty()) return;
    const OpenLoop& loop = openLoops_.back();
    if (jump.block() != continuingOf(*loop.construct) || block == bodyOf(*loop.construct)) return;
    loops_[loop.index].continuesEarly = true;
    loops_[loop.index].continuesFromSwitch |= loop.switches != 0;
}

void Usage::scanLoop(Id id) {
    const Instruction& construct = module_[id];
    const uint32_t index = indices_[id] = static_cast<uint32_t>(loops_.size());
    LoopUse& loop = loops_.emplace_back();
    const uint64_t sizeBefore = size_;
    const uint64_t expandedBefore = expandedSize_;
    openLoops_.push_back({&construct, index});
    scan(bodyOf(construct));
    scan(continuingOf(construct));
    openLoops_.pop_back();

    // One that an inner loop has listed in between is there twice.
    std::ranges::sort(loop.writes.variables);
    loop.writes.variables.erase(std::ranges::unique(loop.writes.variables).begin(), loop.writes.variables.end());
    addWrites(loop.writes);
    loop.size = size_ - sizeBefore;
    loop.expandedSize = expandedSize_ - expandedBefore;
    if (openLoops_.empty()) return;
    const std::optional<Trips> trips = countTrips(module_, construct, loop, nullptr);
    if (trips) expandedSize_ += trips->repeats * loop.expandedSize;
    loops_[openLoops_.back().index].holdsLoops |= !trips || loop.holdsLoops;
}

void Usage::scanConstruct(const Instruction& construct) {
    const bool isSwitchInLoop = construct.op != ifOp && !openLoops_.empty();
    if (isSwitchInLoop) ++openLoops_.back().switches;
    for (const BlockId arm : module_.armsOf(construct)) scan(arm);
    if (isSwitchInLoop) --openLoops_.back().switches;
}

void Usage::scan(BlockId block) {
    isOpen_[block] = true;
    for (const Id id : module_.block(block).code) {
        const Instruction& instruction = module_[id];
        if (instruction.effect == Effect::Note) {
            const bool declares = module_.isDebugOp(instruction, spv::DebugOp::DebugDeclare);
            Variable* variable = declares ? variableAt(instruction[notedOperand]) : nullptr;
            if (variable && variable->use.user == none) variable->use.earlyNote = id;
            continue;
        }
        ++size_;
        ++expandedSize_;
        if (instruction.op == Op::AccessChain) {
            touch(instruction[0], block);
            scanIndices(instruction);
        } else if (instruction.op == Op::Load || instruction.op == Op::Store) {
            scanAccess(id, block);
        } else if (instruction.op == Op::CompositeExtract) {
            const bool isFromAggregate = module_.typeOf(instruction[0]).isAggregate();
            if (isFromAggregate && module_[instruction[0]].op == Op::Load) ++extractsFromLoads_[instruction[0]];
        } else if (instruction.op == jumpOp) {
            scanJump(instruction, block);
        } else if (instruction.op == loopOp) {
            scanLoop(id);
        } else if (isConstruct(instruction.op)) {
            scanConstruct(instruction);
        } else if (instruction.has(Flag::Inlined)) {
            scanInlinedCall(instruction, block);
        } else if (instruction.effect != Effect::None) {
            scanOther(instruction, block);
        }
    }
    isOpen_[block] = false;
}

}  // namespace shaderkiln::opt
