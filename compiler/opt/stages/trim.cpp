#include <algorithm>
#include <map>
#include <set>

#include "compiler/opt/ir/constants.hpp"
#include "compiler/opt/ir/pointers.hpp"
#include "compiler/opt/stages/varyings.hpp"

namespace shaderkiln::opt {
namespace {

Instruction& entryPointOf(Module& module) {
    return module[*std::ranges::find(module.preamble, Op::EntryPoint, [&](Id id) { return module[id].op; })];
}

void setInterface(Module& module, const Operands& operands) {
    Instruction& entryPoint = entryPointOf(module);
    entryPoint = module[module.add(withOperands(entryPoint, operands))];
}

Id addPrivateVariable(Module& module, const Varying& varying, std::span<const uint64_t> constant) {
    Operands operands = {literal(StorageClass::Private)};
    if (!constant.empty()) {
        const Shape shape = module.type(varying.type).shape;
        Components components;
        for (size_t index = 0; index < componentCount(shape); ++index)
            components[index] = valueOfBits(constant[index], shape.scalar);
        operands.push_back(constantOf(module, varying.type, std::span(components).first(componentCount(shape))));
    }
    const Id pointer = module.pointerType(StorageClass::Private, varying.type);
    const Id id = module.addGlobal(draft(Op::Variable, pointer, operands));
    if (module[varying.variable].has(Flag::Relaxed)) module[id].flags.add(Flag::Relaxed);
    // From SPIR-V 1.4 on, an entry point lists every global variable.
    if (module.hasSpirv(4)) setInterface(module, joined(copyOf(entryPointOf(module).operands()), Operands{id}));
    return id;
}

/// Makes the code use `replacement`. An access chain that only chose the member is left in `bypassed`.
void redirect(Module& module, const Varying& varying, Id replacement, std::map<Id, Id>& bypassed) {
    for (const Id id : varying.users) {
        Instruction& user = module[id];
        if (varying.key.member != VaryingKey::whole) {
            ++user.first;
            --user.count;
            if (user.count == 1) bypassed[id] = replacement;
        }
        user.first[0] = replacement;
    }
}

/// The chains' types have to follow their variable into its new storage class.
void repairPointers(Module& module, const std::set<Id>& replacements, const std::map<Id, Id>& bypassed) {
    for (BlockId block = 1; block < module.blockCount(); ++block) {
        std::vector<Id>& code = module.block(block).code;
        std::erase_if(code, [&](Id id) { return bypassed.contains(id); });
        for (const Id id : code) {
            Instruction& instruction = module[id];
            if (instruction.count == 0 || !instruction.first[0].isId) continue;
            if (const auto found = bypassed.find(instruction[0]); found != bypassed.end())
                instruction.first[0] = found->second;
            if (instruction.op == Op::AccessChain && replacements.contains(rootOf(module, id)))
                instruction.type = module.pointerType(StorageClass::Private, module.type(instruction.type).element);
        }
    }
}

/// With the debug information that describes it.
void removeVariable(Module& module, Id variable) {
    const auto isIt = [&](Operand operand) { return operand.isId && operand.word == variable; };
    std::erase_if(module.globals,
                  [&](Id id) { return id == variable || std::ranges::any_of(module[id].operands(), isIt); });
    Operands rest;
    for (const Operand operand : entryPointOf(module).operands()) {
        if (!isIt(operand)) rest.push_back(operand);
    }
    setInterface(module, rest);
}

}  // namespace

void applyTrim(Module& module, const InterfaceTrim& trim) {
    if (trim.inputs.empty() && trim.outputs.empty()) return;
    std::set<Id> replacements;
    std::map<Id, Id> bypassed;
    std::map<Id, bool> stays;
    for (const Varying& varying : findVaryings(module)) {
        const auto input = std::ranges::find(trim.inputs, varying.key, &InterfaceTrim::Input::key);
        const bool goes =
            varying.isOutput ? std::ranges::count(trim.outputs, varying.key) != 0 : input != trim.inputs.end();
        assert(!goes || !varying.isPinned);
        stays[varying.variable] |= !goes;
        if (!goes || varying.users.empty()) continue;
        const Id replacement =
            addPrivateVariable(module, varying, varying.isOutput ? std::span<const uint64_t>() : input->constant);
        replacements.insert(replacement);
        redirect(module, varying, replacement, bypassed);
    }
    repairPointers(module, replacements, bypassed);
    for (const auto& [variable, isNeeded] : stays) {
        if (!isNeeded) removeVariable(module, variable);
    }
}

}  // namespace shaderkiln::opt
