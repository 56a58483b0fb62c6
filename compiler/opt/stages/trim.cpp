#include <algorithm>
#include <map>
#include <set>

#include "compiler/opt/ir/constants.hpp"
#include "compiler/opt/ir/pointers.hpp"
#include "compiler/opt/stages/varyings.hpp"

namespace shaderkiln::opt {
namespace {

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
    if (module.hasSpirv(4)) {
        const Instruction& listing = module[module.entryPointListing];
        module.define(module.entryPointListing,
                      withOperands(listing, joined(copyOf(listing.operands()), Operands{id})));
    }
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
    for (BlockId block(1); block < module.endOfBlocks(); ++block) {
        IdList& code = module.block(block).code;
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

/// Lets the writer leave out each variable of which all the varyings go.
void releaseVariables(Module& module, std::span<const Varying> varyings, auto goes) {
    std::map<Id, bool> stays;
    for (const Varying& varying : varyings) stays[varying.variable] |= !goes(varying);
    for (const auto& [variable, isNeeded] : stays) {
        if (!isNeeded) module[variable].flags.remove(Flag::External);
    }
}

const InterfaceTrim::Input* entryFor(const Varying& input, const InterfaceTrim& trim) {
    const auto found = std::ranges::find(trim.inputs, input.key, &InterfaceTrim::Input::key);
    return input.isOutput || found == trim.inputs.end() ? nullptr : &*found;
}

}  // namespace

void applyTrim(Module& module, const InterfaceTrim& trim) {
    if (trim.inputs.empty() && trim.outputs.empty()) return;
    const auto isUnreadOutput = [&](const Varying& varying) {
        return varying.isOutput && std::ranges::count(trim.outputs, varying.key) != 0;
    };
    const std::vector<Varying> varyings = findVaryings(module);
    std::set<Id> replacements;
    std::map<Id, Id> bypassed;
    for (const Varying& varying : varyings) {
        const InterfaceTrim::Input* input = entryFor(varying, trim);
        const std::span<const uint64_t> constant = input ? input->constant : std::span<const uint64_t>();
        if (varying.users.empty() || (constant.empty() && !isUnreadOutput(varying))) continue;
        SHADERKILN_CHECK(!varying.isPinned);
        const Id replacement = addPrivateVariable(module, varying, constant);
        replacements.insert(replacement);
        redirect(module, varying, replacement, bypassed);
    }
    repairPointers(module, replacements, bypassed);
    releaseVariables(module, varyings, isUnreadOutput);
}

bool dropInputs(Module& module, const InterfaceTrim& trim) {
    if (trim.inputs.empty()) return true;
    const auto goes = [&](const Varying& varying) { return entryFor(varying, trim) != nullptr; };
    const std::vector<Varying> varyings = findVaryings(module);
    releaseVariables(module, varyings, goes);
    return std::ranges::none_of(varyings, [&](const Varying& varying) { return goes(varying) && varying.isNeeded(); });
}

}  // namespace shaderkiln::opt
