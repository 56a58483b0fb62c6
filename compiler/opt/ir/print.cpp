#include "compiler/opt/ir/print.hpp"

#include "compiler/base/format.hpp"
#include "compiler/lang/spirv_grammar.hpp"
#include "compiler/opt/ir/constants.hpp"

namespace shaderkiln::opt {
namespace {

std::string_view mnemonicOf(Op op) {
    switch (op) {
        case ifOp: return "if";
        case switchOp: return "switch";
        case loopOp: return "loop";
        case scopeOp: return "scope";
        case jumpOp: return "jump";
        default: return lang::findInstruction(op)->name.view();
    }
}

struct Printer {
    const Module& module;
    Id marked;
    std::map<Id, size_t> values;
    std::map<BlockId, size_t> blocks;
    std::string text;

    std::string label(BlockId id) { return formatText("b{}", blocks.try_emplace(id, blocks.size() + 1).first->second); }

    std::string spell(Operand operand) {
        if (!operand.isId) return formatText("#{}", operand.word);
        const Instruction& value = module[operand.id()];
        if (value.op == Op::Undef) return "undef";
        if (value.op == Op::ConstantComposite) return "(" + spellAll(value.operands()).substr(1) + ")";
        if (const std::optional<Value> number = uniformValueOf(module, operand.id())) {
            const bool isReal = isFloating(module.type(value.type).shape.scalar);
            return isReal ? formatText("{:#}", number->real()) : std::to_string(number->integer());
        }
        std::string name;
        for (const auto& [subject, id] : module.annotationsOf(value.origin)) {
            if (module[id].op == Op::Name) name = textOf(module[id].operands().subspan(1));
        }
        return formatText("%{}{}", name, values.try_emplace(operand.id(), values.size() + 1).first->second);
    }

    std::string spellAll(std::span<const Operand> operands) {
        std::string all;
        for (const Operand operand : operands) all += ' ' + spell(operand);
        return all;
    }

    void addInstruction(Id id, size_t indent) {
        const Instruction& instruction = module[id];
        text.append(indent, ' ');
        if (instruction.hasResult()) text += spell(id) + " = ";
        text += mnemonicOf(instruction.op);
        if (instruction.op == jumpOp) text += ' ' + label(instruction.block());
        text += spellAll(instruction.operands()) + (id == marked ? "  <--\n" : "\n");
        if (!isConstruct(instruction.op)) return;
        for (const BlockId arm : module.armsOf(instruction)) addBlock(arm, indent + 4);
        addBlock(mergeOf(instruction), indent);
    }

    void addBlock(BlockId id, size_t indent) {
        text += std::string(indent - 2, ' ') + label(id) + ":\n";
        for (const Id phi : module.block(id).phis) addInstruction(phi, indent);
        for (const Id instruction : module.block(id).code) addInstruction(instruction, indent);
    }
};

}  // namespace

std::string print(const Module& module, Id marked) {
    Printer printer{module, marked};
    for (const Function& function : module.functions) {
        printer.text += "function " + printer.spell(function.id) + '\n';
        for (const Id parameter : function.parameters) printer.addInstruction(parameter, 2);
        for (const Id variable : function.variables) printer.addInstruction(variable, 2);
        printer.addBlock(function.body, 2);
    }
    return printer.text;
}

}  // namespace shaderkiln::opt
