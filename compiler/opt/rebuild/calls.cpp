#include "compiler/opt/ir/constants.hpp"
#include "compiler/opt/rebuild/rebuilder.hpp"

namespace shaderkiln::opt {

void Rebuilder::locate(const Instruction& source) {
    if (source.location == 0) return;
    if (!frame_ || frame_->inlinedAt == 0) {
        builder_.location = source.location;
        return;
    }
    auto& [inCallee, here] = frame_->latestLocation;
    if (std::exchange(inCallee, source.location) != source.location) {
        Location inlined = module_.locations[source.location];
        inlined.scope.inlinedAt = frame_->inlinedAt;
        here = static_cast<uint32_t>(module_.locations.size());
        module_.locations.push_back(inlined);
    }
    builder_.location = here;
}

/// The `DebugInlinedAt` for a call, if the module describes its scopes.
Id Rebuilder::describeCall(uint32_t location) {
    const Location& call = module_.locations[location];
    const Id line = call.debugLine[1];
    if (call.scope.scope == 0 || line == 0) return 0;
    Operands operands = {module_.debugSet, literal(spv::DebugOp::DebugInlinedAt), line, call.scope.scope};
    if (call.scope.inlinedAt != 0) operands.push_back(call.scope.inlinedAt);
    return module_.addGlobal(draft(Op::ExtInst, module_.voidType, operands));
}

Exit Rebuilder::returnFromHere() {
    if (breakable_ != &frame_->exit) {
        slots_.write(frame_->hasReturned, boolConstant(module_, true));
        breakable_->carriesReturn = true;
    }
    return Exit::to(*breakable_);
}

Exit Rebuilder::copyReturn(const Instruction& source) {
    if (source.op == Op::ReturnValue) locals_.store(frame_->result, valueOf(source[0]));
    return returnFromHere();
}

Exit Rebuilder::inlineCall(Id id) {
    const Instruction& call = module_[id];
    const Function& callee = module_.function(call[0]);
    for (size_t index = 0; index < callee.parameters.size(); ++index)
        round_.values[callee.parameters[index]] = valueOf(call[index + 1]);

    const uint32_t location = builder_.location;
    Frame frame{.inlinedAt = describeCall(location)};
    const bool hasResult = call.type != module_.voidType;
    if (hasResult) frame.result = locals_.declare(call.type, {.flags = module_[callee.id].flags & valueFlags}, {});

    Frame* const caller = std::exchange(frame_, &frame);
    const Exit exit = inScope(frame.exit, [&] {
        const Id no = boolConstant(module_, false);
        slots_.write(frame.hasReturned = slots_.add({module_[no].type}), no);
        declareAtStart(callee.variables);
        const Exit end = copyBlock(callee.body);
        builder_.location = location;
        return end;
    });
    frame_ = caller;
    if (exit.goesOn() && hasResult)
        round_.values[id] = locals_.load(draft(Op::Load, call.type, Operands{frame.result}, call.flags & valueFlags));
    return exit;
}

}  // namespace shaderkiln::opt
