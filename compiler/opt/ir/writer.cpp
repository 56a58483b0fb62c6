#include "compiler/opt/ir/writer.hpp"

#include "compiler/lang/spirv_format.hpp"
#include "compiler/opt/ir/function_writer.hpp"

namespace shaderkiln::opt {
namespace {

bool staysUnused(const Instruction& global, const OptimizerOptions& options) {
    if (global.has(Flag::External) || options.disabledPasses.has(Pass::DeadCode)) return global.hasResult();
    if (global.op != Op::Variable || !options.preserveBindings) return false;
    using enum StorageClass;
    const auto storage = global.as<StorageClass>(0);
    return storage != Private && storage != Workgroup && storage != Input && storage != Output;
}

/// Its interface lists only the variables that are left.
void writeEntryPoint(Encoder& encoder, Words& words, const Instruction& entryPoint) {
    const size_t first = encoder.start(words, Op::EntryPoint);
    for (const Operand& operand : entryPoint.operands()) {
        if (!operand.isId || encoder.isUsed(operand.id())) encoder.append(words, {&operand, 1});
    }
    encoder.finish(words, first);
}

void useRoots(const Module& module, const OptimizerOptions& options, Encoder& encoder) {
    for (const Id id : module.globals) {
        if (staysUnused(module[id], options)) encoder.numberOf(id);
    }
    for (const Id id : module.preamble) {
        if (id != module.entryPointListing) encoder.useAll(module[id].operands());
    }
    encoder.closeOverGlobals();
    for (const auto& [variable, description] : module.descriptions) {
        if (encoder.isUsed(variable)) encoder.numberOf(description);
    }
    encoder.closeOverGlobals();
}

}  // namespace

std::optional<std::vector<uint32_t>> writeModule(const Module& module, const OptimizerOptions& options) {
    Encoder encoder(module);
    Words code;
    FunctionWriter functions(module, encoder, code, !options.disabledPasses.has(Pass::MergeBlocks));
    for (const Function& function : module.functions) functions.write(function);
    useRoots(module, options, encoder);

    Words words = {spv::magicNumber, module.version, module.generator, encoder.bound(), 0};
    Words processes;
    for (const Id id : module.preamble) {
        if (module[id].op == Op::EntryPoint) {
            writeEntryPoint(encoder, words, module[id]);
        } else if (!module[id].hasResult() || encoder.isUsed(id)) {
            encoder.write(module[id].op == Op::ModuleProcessed ? processes : words, id);
        }
    }
    Words globals;
    for (const Id id : module.globals) {
        const Id declared = module[id].op == Op::TypeForwardPointer ? module[id][0] : id;
        if (encoder.isUsed(declared)) encoder.write(globals, id);
    }
    if (encoder.exceedsLimits()) return std::nullopt;

    words.reserve(words.size() + encoder.names.size() + encoder.decorations.size() + globals.size() + code.size());
    for (const Words* part : {&encoder.names, &processes, &encoder.decorations, &globals, &code})
        words.insert(words.end(), part->begin(), part->end());
    return words;
}

}  // namespace shaderkiln::opt
