#include "compiler/opt/ir/constants.hpp"
#include "compiler/opt/rebuild/rebuilder.hpp"

namespace shaderkiln::opt {

void Rebuilder::locate(const Instruction& source) {
    if (source.location == none) return;
    if (!frame_ || frame_->inlinedAt == none) {
        builder_.location = source.location;
        return;
    }
    auto& [inCallee, here] = frame_->latestLocation;
    if (std::exchange(inCallee, source.location) != source.location) {
        Location inlined = module_.locations[source.location];
        inlined.scope.inlinedAt = frame_->inlinedAt;
        here = module_.locations.add(inlined);
    }
    builder_.location = here;
}

/// The `DebugInlinedAt` for a call, if the module describes its scopes.
Id Rebuilder::describeCall(LocationId location) {
    const Location& call = module_.locations[location];
    const Id line = call.debugLine[1];
    if (call.scope.scope == none || line == none) return none;
    Operands operands = {module_.debugSet, literal(spv::DebugOp::DebugInlinedAt), line, call.scope.scope};
    if (call.scope.inlinedAt != none) operands.push_back(call.scope.inlinedAt);
    return module_.addGlobal(draft(Op::ExtInst, module_.voidType, operands));
}

/// For a global variable that has become the entry point's own, so that a debugger still shows it.
void Rebuilder::describeAsLocal(Id variable) {
    const auto found = module_.descriptions.find(variable);
    if (found == module_.descriptions.end() || module_.entryScope == none) return;
    const auto debug = [&](spv::DebugOp op, const Operands& operands) {
        return module_.share(draft(Op::ExtInst, module_.voidType, joined({module_.debugSet, literal(op)}, operands)));
    };
    constexpr uint32_t flagIsLocal = 4;
    const Id flags =
        uniformConstant(module_, module_.scalarType(Scalar::Uint), Value::ofInteger(flagIsLocal, Scalar::Uint));
    // Both kinds start with the name, the type, the source, the line and the column.
    const Operands place = copyOf(module_[found->second].operands().subspan(2, 5));
    const Id local = debug(spv::DebugOp::DebugLocalVariable, joined(place, Operands{module_.entryScope, flags}));
    const Operands operands = {module_.debugSet, literal(spv::DebugOp::DebugDeclare), local, variable,
                               debug(spv::DebugOp::DebugExpression, {})};
    locals_.describe(draft(Op::ExtInst, module_.voidType, operands, {}, Effect::Note), valueOf(variable));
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

    const LocationId location = builder_.location;
    Frame frame;
    frame.inlinedAt = describeCall(location);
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
