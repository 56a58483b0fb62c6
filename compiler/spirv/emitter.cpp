#include "compiler/spirv/emitter.hpp"

#include "compiler/lang/spirv_format.hpp"
#include "compiler/spirv/debug_info.hpp"

namespace shaderkiln::spirv {

Emitter::Emitter(Workspace& sharedWorkspace, const Shader& linked)
    : workspace(sharedWorkspace),
      options(workspace.options),
      shader(linked),
      module(options.target, workspace.diagnostics) {}

Emitter::~Emitter() = default;

Id Emitter::emit(Op op, Id type, const Operands& operands) {
    if (buildsConstants()) {
        if (op == Op::CompositeConstruct) return module.share(Op::SpecConstantComposite, type, operands);
        if (op == Op::CompositeConstructReplicateEXT)
            return module.share(Op::SpecConstantCompositeReplicateEXT, type, operands);
        return module.share(Op::SpecConstantOp, type, concatenate({op}, operands));
    }
    const Id id = module.newId();
    prepareFor(op);
    module.append(body.code, op, {type, id}, operands);
    return body.latestResult = id;
}

void Emitter::perform(Op op, const Operands& operands) {
    SHADERKILN_CHECK(!buildsConstants());
    prepareFor(op);
    module.append(body.code, op, operands);
}

void Emitter::prepareFor(Op op) {
    // Only a call that never returns leaves an expression unfinished.
    if (body.block == 0) openBlock(module.newId());
    if (debug && op != Op::Phi) debug->flushLine();
}

Id Emitter::emitExtended(spv::Std450 op, Id type, const Operands& operands) {
    module.use(spv::OperandKind::Std450, op);
    return emit(Op::ExtInst, type, concatenate({module.import(spv::standardSetName), op}, operands));
}

void Emitter::terminate(Op op, const Operands& operands) {
    if (body.block == 0) return;
    // Nothing may come between a merge instruction and its branch.
    if (debug && op != Op::Branch && op != Op::BranchConditional && op != Op::Switch) debug->flushLine();
    module.append(body.code, op, operands);
    body.block = 0;
}

void Emitter::openBlock(Id label) {
    SHADERKILN_CHECK(body.block == 0);
    module.append(body.code, Op::Label, {label});
    body.block = label;
    if (debug) debug->forgetLine();
}

void Emitter::name(Id id, std::string_view text) {
    if (!options.debugInfo.stripNames) module.append(Section::Names, Op::Name, withString({id}, text));
}

void Emitter::markPrecision(Id id, Precision precision) {
    if (isReduced(precision) && !buildsConstants()) module.decorate(id, Decoration::RelaxedPrecision);
}

void Emitter::markNonUniform(Id id) {
    // In a module that has a descriptor heap, Vulkan takes every access to be non-uniform.
    if (heaps.variables.empty()) module.decorate(id, Decoration::NonUniform);
}

void Emitter::locate(SourceLoc loc) {
    if (!loc) return;
    module.setLoc(loc);
    if (debug && !buildsConstants()) debug->setLine(loc);
}

}  // namespace shaderkiln::spirv
