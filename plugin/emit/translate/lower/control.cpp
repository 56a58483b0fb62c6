#include <map>

#include "plugin/emit/translate/lower/passes.hpp"

namespace shaderkiln::lower {
namespace {

bool takesDerivative(Op op) {
    return (op >= Op::DPdx && op <= Op::FwidthCoarse) || op == Op::ImageQueryLod || op == Op::ImageSampleImplicitLod ||
           op == Op::ImageSampleDrefImplicitLod || op == Op::ImageSampleProjImplicitLod ||
           op == Op::ImageSampleProjDrefImplicitLod;
}

/// Marks each loop that has a derivative, in itself or in what it calls, as one not to unroll.
class DerivativeLoops {
public:
    explicit DerivativeLoops(opt::Module& module) : module_(module) {}

    /// Returns whether it has any derivative.
    bool markFunction(Id function) {
        if (!known_.contains(function)) known_[function] = markBlock(module_.function(function).body);
        return known_[function];
    }

private:
    bool markBlock(BlockId block) {
        bool hasAny = false;
        for (const Id id : module_.block(block).code) {
            Instruction& instruction = module_[id];
            bool hasOne =
                instruction.op == Op::FunctionCall ? markFunction(instruction[0]) : takesDerivative(instruction.op);
            if (opt::isConstruct(instruction.op)) {
                for (const BlockId arm : module_.armsOf(instruction)) hasOne |= markBlock(arm);
            }
            if (hasOne && instruction.op == opt::loopOp) instruction.first[0].word |= spv::LoopControl::DontUnroll;
            hasAny |= hasOne;
        }
        return hasAny;
    }

    opt::Module& module_;
    std::map<Id, bool> known_;
};

Id builtInInput(Editor& editor, spv::BuiltIn builtIn, Id type) {
    for (const Id id : editor.variablesIn(StorageClass::Input)) {
        if (editor.decoration(id, Decoration::BuiltIn) == indexOf(builtIn)) return id;
    }
    const Id id = editor.addVariable(StorageClass::Input, type);
    editor.decorate(id, Decoration::BuiltIn, {literal(builtIn)});
    return id;
}

}  // namespace

void dropPrints(Editor& editor) {
    const opt::Module& module = editor.module;
    editor.rewrite([&](Id id) {
        return module[id].op != Op::ExtInst || module[id][0] == module.standardSet ||
               textOf(module[module[id][0]].operands()) != "NonSemantic.DebugPrintf";
    });
}

void restoreDiscards(Editor& editor) {
    opt::Module& module = editor.module;
    const auto asksForDemotion = [&](Id id) {
        return module[id].op == Op::SourceExtension &&
               textOf(module[id].operands()) == "GL_EXT_demote_to_helper_invocation";
    };
    if (std::ranges::any_of(module.preamble, asksForDemotion)) return;

    // Most are the last instruction of an `if`, and can take the place of its jump.
    for (BlockId block(1); block < module.endOfBlocks(); ++block) {
        opt::IdList& code = module.block(block).code;
        if (code.size() < 2 || module[code[code.size() - 2]].op != Op::DemoteToHelperInvocation) continue;
        const Instruction& last = module[code.back()];
        const Instruction& construct = module[module.block(block).construct];
        if (construct.op != opt::ifOp || !last.jumpsTo(mergeOf(construct)) || !module.block(last.block()).phis.empty())
            continue;
        code.pop_back();
        module[code.back()].op = Op::Kill;
    }
    editor.rewrite([&](Id id) {
        if (module[id].op != Op::DemoteToHelperInvocation) return true;
        editor.addIf(boolConstant(module, true), [&] { editor.add(Op::Kill, none, {}); });
        return false;
    });
}

void storeSharedInitializers(Editor& editor) {
    opt::Module& module = editor.module;
    std::vector<Id> variables = editor.variablesIn(StorageClass::Workgroup);
    std::erase_if(variables, [&](Id id) { return module[id].count == 1; });
    if (variables.empty()) return;
    const Id index = builtInInput(editor, spv::BuiltIn::LocalInvocationIndex, editor.uintType());
    const auto number = [&](auto value) { return editor.integer(editor.uintType(), static_cast<uint32_t>(value)); };
    editor.prepend([&] {
        editor.addIf(editor.add(Op::IEqual, module.scalarType(Scalar::Bool), {editor.load(index), number(0)}), [&] {
            for (const Id id : variables) editor.store({id}, module[id][1]);
        });
        const Id scope = number(spv::Scope::Workgroup);
        editor.add(
            Op::ControlBarrier, none,
            {scope, scope, number(spv::MemorySemantics::AcquireRelease | spv::MemorySemantics::WorkgroupMemory)});
    });
    for (const Id id : variables) module[id].count = 1;
}

void adaptHints(Editor& editor, Language language) {
    opt::Module& module = editor.module;
    editor.forEach([&](Id id) {
        Instruction& construct = module[id];
        if (construct.op == opt::loopOp) construct.first[0].word &= ~uint32_t{spv::LoopControl::Unroll};
        if (language.isForFxc() && (construct.op == opt::ifOp || construct.op == opt::switchOp))
            construct.first[1].word &= ~uint32_t{spv::SelectionControl::Flatten};
    });
    if (language.isForFxc()) DerivativeLoops(module).markFunction(module.entryPoint);
}

void keepStepsApart(Editor& editor) {
    editor.forEach([&](Id id) {
        if (editor.module[id].op != opt::loopOp) return;
        // The writer joins it to the body if only one edge leads there. Only phis need the true count.
        opt::Block& step = editor.module.block(continuingOf(editor.module[id]));
        if (step.phis.empty() && step.edges == 1) ++step.edges;
    });
}

}  // namespace shaderkiln::lower
