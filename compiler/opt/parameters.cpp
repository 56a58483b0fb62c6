#include "compiler/opt/parameters.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace shaderkiln::opt {
namespace {

class PointerPassing {
public:
    explicit PointerPassing(Module& module) : module_(module) {
        for (const Id id : module.globals) {
            if (module[id].op == Op::TypeFunction) signatures_[idsOf(module[id].operands())] = id;
        }
    }

    bool run() {
        // Callees come first.
        for (Function& function : module_.functions) {
            changeSignature(function);
            copies_.clear();
            changeCalls(function, function.body);
        }
        return hasChanged_;
    }

private:
    static std::vector<Id> idsOf(std::span<const Operand> operands) {
        std::vector<Id> ids;
        std::ranges::transform(operands, std::back_inserter(ids), &Operand::id);
        return ids;
    }

    /// The old parameter becomes a load from the new one, so its users need not change.
    Id takePointer(Id value) {
        Instruction pointer = withOperands(module_[value], {});
        pointer.type = module_.pointerType(StorageClass::Function, pointer.type);
        const Id id = module_.add(pointer);
        module_.define(value, draft(Op::Load, module_[value].type, Operands{id}, pointer.flags & valueFlags));
        return id;
    }

    void changeSignature(Function& function) {
        Instruction& header = module_[function.id];
        Operands signature = {header.type};
        std::vector<Id> loads;
        for (Id& parameter : function.parameters) {
            if (const bool isMarked = module_[parameter].count != 0; isMarked)
                loads.push_back(std::exchange(parameter, takePointer(parameter)));
            signature.push_back(module_[parameter].type);
        }
        if (loads.empty()) return;
        hasChanged_ = true;
        IdList& code = module_.block(function.body).code;
        code.insert(code.begin(), loads.begin(), loads.end());
        Id& type = signatures_[idsOf(signature)];
        if (type == none) type = module_.addGlobal(draft(Op::TypeFunction, none, signature, {Flag::Untyped}));
        header.first[1] = type;
    }

    /// Calls do not overlap, so those of one caller share their copies.
    Id copyFor(Function& caller, const Instruction& parameter, size_t position) {
        const Flags flags = parameter.flags - Flags{Flag::Decorated};
        std::vector<Id>& copies = copies_[{parameter.type, position}];
        const auto known = std::ranges::find(copies, flags, [&](Id id) { return module_[id].flags; });
        if (known != copies.end()) return *known;
        const Operands operands = {literal(StorageClass::Function)};
        copies.push_back(module_.add(draft(Op::Variable, parameter.type, operands, flags)));
        return caller.variables.emplace_back(copies.back());
    }

    void storeArguments(Function& caller, Instruction& call, IdList& code) {
        const std::vector<Id>& parameters = module_.function(call[0]).parameters;
        for (size_t index = 0; index < parameters.size(); ++index) {
            Operand& argument = call.first[index + 1];
            if (module_[argument.id()].type == module_[parameters[index]].type) continue;
            const Operands operands = {copyFor(caller, module_[parameters[index]], index), argument};
            Instruction store = draft(Op::Store, none, operands, {}, Effect::Writes);
            store.location = call.location;
            code.push_back(module_.add(store));
            argument = operands[0];
        }
    }

    void changeCalls(Function& caller, BlockId block) {
        IdList& code = module_.block(block).code;
        for (const Id id : std::exchange(code, IdList(code.get_allocator()))) {
            Instruction& instruction = module_[id];
            if (instruction.op == Op::FunctionCall) storeArguments(caller, instruction, code);
            code.push_back(id);
            if (!isConstruct(instruction.op)) continue;
            for (const BlockId arm : module_.armsOf(instruction)) changeCalls(caller, arm);
        }
    }

    Module& module_;
    std::map<std::vector<Id>, Id> signatures_;  ///< SPIR-V allows each function type only once.
    /// The current caller's variables, by the type and the position of the parameters that they serve.
    std::map<std::pair<Id, size_t>, std::vector<Id>> copies_;
    bool hasChanged_ = false;
};

}  // namespace

bool passByPointer(Module& module) {
    return module.functions.size() > 1 && PointerPassing(module).run();
}

}  // namespace shaderkiln::opt
