#include "compiler/opt/rebuild/rebuilder.hpp"

#include <algorithm>

#include "compiler/opt/ir/constants.hpp"
#include "compiler/opt/ir/pointers.hpp"
#include "compiler/opt/settings/limits.hpp"

namespace shaderkiln::opt {

void rebuild(Module& module, Passes disabled, Progress& progress) {
    Round round{module, disabled, progress};
    for (Id id; id < round.values.end(); ++id) round.values[id] = id;
    std::vector<Function> copies;
    for (const Function& function : module.functions) {
        if (function.isNeeded) copies.push_back(Rebuilder(round).rebuild(function));
    }
    module.setFunctions(std::move(copies));
}

Rebuilder::Rebuilder(Round& round)
    : round_(round),
      module_(round.module),
      builder_(module_, round.disabled),
      slots_(module_),
      memory_(builder_, slots_, function_.variables),
      locals_(builder_, slots_, memory_),
      joins_(builder_, slots_, locals_) {}

Function Rebuilder::rebuild(const Function& source) {
    function_.id = source.id;
    function_.parameters = source.parameters;
    for (const Id parameter : source.parameters) round_.values[parameter] = parameter;
    function_.body = module_.addBlocks(0);
    builder_.code = &module_.block(function_.body).code;
    if (source.id == module_.entryPoint) {
        locate(module_[module_.block(source.body).code.front()]);
        std::vector<Id> globals;
        std::ranges::copy_if(module_.globals, std::back_inserter(globals),
                             [&](Id id) { return module_[id].op == Op::Variable; });
        declareAtStart(globals);
    }
    declareAtStart(source.variables);
    const Exit exit = copyBlock(source.body);
    SHADERKILN_CHECK(exit.hasTerminator);
    return std::move(function_);
}

/// The entry point runs once, so a private variable that it alone uses may as well be its own.
bool Rebuilder::isLocal(Id variable) const {
    const VariableUse& use = round_.usage.ofVariable(variable);
    if (!module_[variable].has(Flag::Global)) return use.user != none;
    return use.user == module_.entryPoint && !use.hasSeveralUsers && !use.escapes && builder_.runs(Pass::Ssa);
}

void Rebuilder::declare(Id variable) {
    const Instruction& source = module_[variable];
    const Id pointer = round_.values[variable] =
        locals_.declare(module_.type(source.type).element, source, round_.usage.ofVariable(variable));
    if (source.has(Flag::Global)) describeAsLocal(variable);
    if (!locals_.isInMemory(pointer)) round_.progress.invitesAnotherRound = true;
}

void Rebuilder::declareAtStart(std::span<const Id> variables) {
    for (const Id variable : variables) {
        if (!isLocal(variable) || round_.usage.ofVariable(variable).declaringStore != none) continue;
        declare(variable);
        const bool hasInitializer = module_[variable].count > 1;
        if (hasInitializer) locals_.store(valueOf(variable), module_[variable][1]);
    }
}

void Rebuilder::declareIfFirst(Id store) {
    const Id variable = module_[store][0];
    const VariableUse& use = round_.usage.ofVariable(variable);
    if (use.declaringStore != store || !isLocal(variable)) return;
    declare(variable);
    if (use.earlyNote != none) locals_.describe(module_[use.earlyNote], valueOf(variable));
}

Operands Rebuilder::operandsOf(const Instruction& source) const {
    Operands operands;
    Operand* place = operands.extend(source.count);
    for (const Operand operand : source.operands())
        std::construct_at(place++, operand.isId ? valueOf(operand.id()) : operand);
    return operands;
}

void Rebuilder::copyNote(Id id, const Instruction& note) {
    if (module_.isDebugOp(note, spv::DebugOp::DebugDeclare)) {
        const Id variable = module_[id][notedOperand];
        const VariableUse& use = round_.usage.ofVariable(variable);
        const bool isYetToCome = use.declaringStore != none && use.earlyNote == id;
        const bool exists =
            module_[variable].op != Op::Variable || module_[variable].has(Flag::Global) || use.user != none;
        if (exists && !isYetToCome) locals_.describe(note, note[notedOperand]);
    } else if (!frame_ || !module_.isDebugOp(note, spv::DebugOp::DebugFunctionDefinition)) {
        builder_.append(note);
    }
}

Id Rebuilder::copyAccessChain(const Instruction& source, const Instruction& chain) {
    const auto isAsKnown = [&](Operand before, Operand after) {
        return isConstant(module_[before.id()]) == isConstant(module_[after.id()]);
    };
    // With an index that has become a constant, the variable may be split next time.
    if (isPrivateVariable(module_[rootOf(module_, source[0])]) &&
        !std::ranges::equal(indicesOf(source), indicesOf(chain), isAsKnown))
        round_.progress.invitesAnotherRound = true;
    return locals_.accessChain(chain);
}

/// A count beyond the limit is undefined when the call runs, which it may never do. As a constant, it is invalid.
void Rebuilder::limitMeshCounts(Operands& counts) {
    for (size_t index = 0; index < module_.meshLimits.size(); ++index) {
        const uint32_t most = module_.meshLimits[index];
        const std::optional<Value> count = uniformValueOf(module_, counts[index].id());
        if (count && count->bits() > most)
            counts[index] =
                uniformConstant(module_, module_[counts[index].id()].type, Value::ofInteger(most, Scalar::Uint));
    }
}

void Rebuilder::copyInstruction(Id id) {
    const Instruction& source = module_[id];
    if (source.op == Op::Store) declareIfFirst(id);
    Operands operands = operandsOf(source);
    if (source.op == Op::SetMeshOutputsEXT) limitMeshCounts(operands);
    Instruction copy = withOperands(source, operands);
    copy.detail = {};
    Id& value = round_.values[id];
    if (source.op == Op::AccessChain) {
        value = copyAccessChain(source, copy);
    } else if (source.op == Op::Load) {
        value = locals_.load(copy);
    } else if (source.op == Op::Store) {
        locals_.store(copy);
    } else if (source.op == Op::Undef) {
        value = undefinedValue(module_, source.type);
    } else if (source.effect == Effect::Note) {
        copyNote(id, copy);
    } else if (passiveEffects.has(source.effect)) {
        const bool takesFewParts = source.op == Op::CompositeExtract && round_.usage.isSparselyUsed(source[0]);
        value = takesFewParts ? memory_.loadPart(copy) : none;
        if (value == none) value = builder_.compute(copy);
    } else {
        value = builder_.append(copy);
        if (source.effect == Effect::Writes) memory_.clobberAll();
    }
}

Exit Rebuilder::copy(Code code) {
    for (size_t position = 0; position < code.size(); ++position) {
        const Id id = code[position];
        const Instruction& source = module_[id];
        module_.joinBudget.earn(limits::joinWorkPerInstruction);
        locate(source);
        Exit exit;
        switch (source.op) {
            case jumpOp: pass(source.block(), source.word(0)); return Exit::to(*round_.targets[source.block()].join);
            case ifOp: exit = copyIf(source, code.subspan(position + 1)); break;
            case switchOp: exit = copySwitch(source); break;
            case scopeOp: exit = copyChosenArm(source, 0); break;
            case loopOp: exit = copyLoop(id); break;
            default:
                if (source.has(Flag::Inlined)) {
                    exit = inlineCall(id);
                } else if (frame_ && isReturn(source.op)) {
                    return copyReturn(source);
                } else if (isTerminator(source.op)) {
                    builder_.append(withOperands(source, operandsOf(source)));
                    return Exit::ended();
                } else {
                    copyInstruction(id);
                }
        }
        if (!exit.goesOn()) return exit;
    }
    return {};
}

}  // namespace shaderkiln::opt
