#include "compiler/spirv/statements.hpp"

#include "compiler/base/input_limits.hpp"
#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/debug_info.hpp"
#include "compiler/spirv/expressions.hpp"
#include "compiler/spirv/memory.hpp"
#include "compiler/spirv/places.hpp"
#include "compiler/spirv/types.hpp"
#include "compiler/spirv/variables.hpp"

namespace shaderkiln::spirv {
namespace {

using JumpTarget = FunctionState::JumpTarget;

void jumpTo(Emitter& emitter, JumpTarget& target) {
    target.reached = target.reached || emitter.body.block != 0;
    emitter.terminate(Op::Branch, {target.label});
}

/// A merge block has to exist even if nothing leads there.
void continueAt(Emitter& emitter, const JumpTarget& merge) {
    emitter.openBlock(merge.label);
    if (!merge.reached) emitter.terminate(Op::Unreachable);
}

uint32_t selectionControl(Attributes attributes) {
    if (attributes.empty()) return spv::SelectionControl::None;
    return attributes.back().attribute == Attribute::Flatten ? spv::SelectionControl::Flatten
                                                             : spv::SelectionControl::DontFlatten;
}

/// A loop attribute, as a bit of SPIR-V's loop control.
struct LoopHint {
    Attribute attribute;
    uint32_t bit;
    uint8_t sinceSpirv;
    uint32_t replaces = 0;  ///< The bit that it contradicts.
};

// In the order of the bits, which is also that of their values in the instruction.
constexpr auto loopHints = std::to_array<LoopHint>({
    {Attribute::Unroll, spv::LoopControl::Unroll, 0, spv::LoopControl::DontUnroll},
    {Attribute::DontUnroll, spv::LoopControl::DontUnroll, 0, spv::LoopControl::Unroll},
    {Attribute::DependencyInfinite, spv::LoopControl::DependencyInfinite, 1, spv::LoopControl::DependencyLength},
    {Attribute::DependencyLength, spv::LoopControl::DependencyLength, 1, spv::LoopControl::DependencyInfinite},
    {Attribute::MinIterations, spv::LoopControl::MinIterations, 4},
    {Attribute::MaxIterations, spv::LoopControl::MaxIterations, 4},
    {Attribute::IterationMultiple, spv::LoopControl::IterationMultiple, 4},
    {Attribute::PeelCount, spv::LoopControl::PeelCount, 4},
    {Attribute::PartialCount, spv::LoopControl::PartialCount, 4},
    {Attribute::MultipleWaitQueues, spv::LoopControl::MultipleWaitQueuesQCOM, 0},
});

/// These are hints: one that the target lacks is dropped, and a later one replaces an earlier that it contradicts.
Operands loopControl(Emitter& emitter, Attributes attributes) {
    uint32_t mask = spv::LoopControl::None;
    std::array<uint32_t, loopHints.size()> values{};
    for (const AttributeUse& use : attributes) {
        const auto hint = std::ranges::find(loopHints, use.attribute, &LoopHint::attribute);
        SHADERKILN_CHECK(hint != loopHints.end());
        if (!emitter.hasSpirv(hint->sinceSpirv)) continue;
        mask = (mask & ~hint->replaces) | hint->bit;
        values[static_cast<size_t>(hint - loopHints.begin())] = use.value;
    }
    // SPIR-V, "Loop Control": neither of these may be used with DontUnroll.
    if ((mask & spv::LoopControl::DontUnroll) != 0)
        mask &= ~(spv::LoopControl::PeelCount | spv::LoopControl::PartialCount);

    if ((mask & spv::LoopControl::MultipleWaitQueuesQCOM) != 0)
        emitter.module.require(Capability::MultipleWaitQueuesQCOM);

    Operands operands = {mask};
    for (size_t index = 0; index < loopHints.size(); ++index) {
        const LoopHint& hint = loopHints[index];
        if ((mask & hint.bit) != 0 && attributesWithValue.has(hint.attribute)) operands.push_back(values[index]);
    }
    return operands;
}

/// A local number that never changes can be its initial value, so the optimizer has less to read.
/// Anything that is said about the variable needs an instruction to stand on.
bool becomesValue(const Emitter& emitter, const Variable& variable) {
    const Qualifiers& qualifiers = variable.qualifiers;
    const bool isPlain = variable.scope == VariableScope::Local && variable.type->isScalarOrVector() &&
                         qualifiers.flags.empty() && !isReduced(qualifiers.precision) && !qualifiers.intrinsics;
    const bool isAnonymous = emitter.options.debugInfo.stripNames && !emitter.debug;
    const bool getsSsa = emitter.feedsOptimizer() && !emitter.options.optimizer.disabledPasses.has(Pass::Ssa);
    return isPlain && isAnonymous && getsSsa && !variable.written;
}

/// A `case` may jump past a declaration that stands directly in a switch.
enum class Reach : bool { Certain, Uncertain };

void emitDeclaration(Emitter& emitter, const DeclarationStmt& stmt, Reach reach) {
    for (const Declarator& declarator : stmt.declarators) {
        const Variable& variable = *declarator.variable;
        if (emitter.debug && variable.scope == VariableScope::Local) emitter.debug->describeLocal(variable, 0);
        if (!declarator.initializer) continue;
        const Id value = valueOf(emitter, *declarator.initializer);
        if (reach == Reach::Certain && becomesValue(emitter, variable)) {
            useArithmetic(emitter, *variable.type);
            emitter.body.locals[&variable] = {.id = value, .isPointer = false};
            continue;
        }
        Place place = placeOf(bindingOf(emitter, variable), variable);
        emitter.locate(declarator.equals);
        store(emitter, place, value);
    }
}

/// A chain of `if` and `else if`, each of which nests within the one before.
class IfChain {
public:
    explicit IfChain(Emitter& emitter) : emitter_(emitter) {}

    void emit(const IfStmt& first);

private:
    enum class Else : uint8_t { Absent, Present };
    Id open(Id condition, Else otherwise, uint32_t control);
    void closeAll();
    void setUndecided(bool value);

    Emitter& emitter_;
    std::vector<JumpTarget> merges_;
    Id undecided_ = 0;  ///< Of a chain that is cut into pieces: a variable that is true while no branch has been taken.
};

/// SPIR-V limits nesting, and its validator takes cubic time in it.
constexpr size_t longestPiece = 64;

const IfStmt* elseIfOf(const IfStmt& stmt) {
    return stmt.otherwise && stmt.otherwise->kind == StmtKind::If ? &stmt.otherwise->as<IfStmt>() : nullptr;
}

/// Opens the block for a true condition, and returns the label for a false one.
Id IfChain::open(Id condition, Else otherwise, uint32_t control) {
    const bool hasElse = otherwise == Else::Present;
    // The other statements, and expressions, may need their share of SPIR-V's 1023 levels.
    emitter_.limit({}, ++emitter_.body.openBranches, 1023 - input_limits::nesting, "branches within each other");
    const Id then = emitter_.module.newId();
    const Id merge = merges_.emplace_back(JumpTarget{emitter_.module.newId(), !hasElse}).label;
    const Id ifFalse = hasElse ? emitter_.module.newId() : merge;
    emitter_.perform(Op::SelectionMerge, {merge, control});
    emitter_.terminate(Op::BranchConditional, {condition, then, ifFalse});
    emitter_.openBlock(then);
    return ifFalse;
}

void IfChain::closeAll() {
    emitter_.body.openBranches -= merges_.size();
    for (; !merges_.empty(); merges_.pop_back()) {
        jumpTo(emitter_, merges_.back());
        continueAt(emitter_, merges_.back());
    }
}

void IfChain::setUndecided(bool value) {
    if (undecided_ == 0) undecided_ = newLocal(emitter_, *numericType(Scalar::Bool));
    emitter_.perform(Op::Store, {undecided_, constantOf(emitter_, Scalar::Bool, Value::ofBool(value))});
}

void IfChain::emit(const IfStmt& first) {
    size_t length = 0;
    for (const IfStmt* stmt = &first; stmt; stmt = elseIfOf(*stmt)) ++length;
    if (length > longestPiece) setUndecided(false);

    for (const IfStmt* stmt = &first; stmt; stmt = elseIfOf(*stmt)) {
        if (merges_.size() == longestPiece) {
            setUndecided(true);
            closeAll();
            open(emitter_.emit(Op::Load, typeOf(emitter_, Scalar::Bool), {undecided_}), Else::Absent,
                 spv::SelectionControl::None);
            setUndecided(false);
        }
        emitter_.locate(stmt->loc);
        const Id otherwise = open(valueOf(emitter_, *stmt->condition), stmt->otherwise ? Else::Present : Else::Absent,
                                  selectionControl(stmt->attributes));
        emitStatement(emitter_, stmt->then);
        jumpTo(emitter_, merges_.back());
        if (stmt->otherwise) emitter_.openBlock(otherwise);
        if (!elseIfOf(*stmt)) emitStatement(emitter_, stmt->otherwise);
    }
    closeAll();
}

void emitLoop(Emitter& emitter, const LoopStmt& loop) {
    const DebugScope scope(emitter, loop.loc);
    ModuleBuilder& module = emitter.module;
    emitStatement(emitter, loop.start);
    if (emitter.debug && loop.conditionVariable) emitter.debug->describeLocal(*loop.conditionVariable, 0);
    const Id header = module.newId();
    JumpTarget merge{module.newId()};
    JumpTarget next{module.newId()};
    Id body = module.newId();
    emitter.terminate(Op::Branch, {header});
    emitter.openBlock(header);
    emitter.locate(loop.loc);
    emitter.perform(Op::LoopMerge, concatenate({merge.label, next.label}, loopControl(emitter, loop.attributes)));
    emitter.terminate(Op::Branch, {body});
    emitter.openBlock(body);

    const auto test = [&](Id ifTrue) {
        emitter.terminate(Op::BranchConditional, {valueOf(emitter, *loop.condition), ifTrue, merge.label});
        merge.reached = true;
    };
    const bool testsLast = loop.form == LoopStmt::Form::DoWhile;
    if (loop.condition && !testsLast) {
        test(body = module.newId());
        emitter.openBlock(body);
    }
    JumpTarget* outerBreak = std::exchange(emitter.body.breakTarget, &merge);
    JumpTarget* outerContinue = std::exchange(emitter.body.continueTarget, &next);
    emitStatement(emitter, loop.body);
    emitter.body.breakTarget = outerBreak;
    emitter.body.continueTarget = outerContinue;
    jumpTo(emitter, next);

    emitter.openBlock(next.label);
    if (next.reached && loop.step) valueOf(emitter, *loop.step);
    if (next.reached && testsLast) test(header);
    emitter.terminate(Op::Branch, {header});
    continueAt(emitter, merge);
}

void emitSwitch(Emitter& emitter, const SwitchStmt& stmt) {
    const Id selector = valueOf(emitter, *stmt.selector);
    JumpTarget merge{emitter.module.newId(), true};
    Operands operands = {selector, merge.label};
    // Labels that follow one another share a block.
    std::vector<Id> labels(stmt.statements.size());
    for (size_t index = 0; index < labels.size(); ++index) {
        if (stmt.statements[index]->kind != StmtKind::Case) continue;
        labels[index] = index > 0 && labels[index - 1] != 0 ? labels[index - 1] : emitter.module.newId();
        if (const Expr* label = stmt.statements[index]->as<CaseStmt>().label) {
            operands.append(Operands{static_cast<uint32_t>(label->values()[0].bits()), labels[index]});
        } else {
            operands[1] = labels[index];
            merge.reached = false;
        }
    }
    emitter.limit(stmt.loc, operands.size() / 2 - 1, 16383, "labels in a switch");
    emitter.perform(Op::SelectionMerge, {merge.label, selectionControl(stmt.attributes)});
    emitter.terminate(Op::Switch, operands);

    JumpTarget* outerBreak = std::exchange(emitter.body.breakTarget, &merge);
    for (size_t index = 0; index < labels.size(); ++index) {
        const Stmt* inner = stmt.statements[index];
        if (inner->kind == StmtKind::Declaration && emitter.body.block != 0) {
            emitter.locate(inner->loc);
            emitDeclaration(emitter, inner->as<DeclarationStmt>(), Reach::Uncertain);
        } else if (labels[index] == 0) {
            emitStatement(emitter, inner);
        } else if (labels[index] != emitter.body.block) {
            emitter.terminate(Op::Branch, {labels[index]});
            emitter.openBlock(labels[index]);
        }
    }
    emitter.body.breakTarget = outerBreak;
    jumpTo(emitter, merge);
    continueAt(emitter, merge);
}

void emitJump(Emitter& emitter, const JumpStmt& jump) {
    switch (jump.keyword) {
        case Keyword::Break:
        case Keyword::Continue:
            // Other branches have no line, but a debugger stops at these.
            if (emitter.debug) emitter.debug->flushLine();
            jumpTo(emitter, *(jump.keyword == Keyword::Break ? emitter.body.breakTarget : emitter.body.continueTarget));
            break;
        case Keyword::Discard:
            // SPIR-V 1.6 deprecates OpKill.
            if (!emitter.hasSpirv(6) || emitter.options.discardTerminates) {
                emitter.terminate(emitter.hasSpirv(6) ? Op::TerminateInvocation : Op::Kill);
                break;
            }
            [[fallthrough]];
        case Keyword::Demote: emitter.perform(Op::DemoteToHelperInvocation); break;
        case Keyword::TerminateInvocation:
            if (!emitter.hasSpirv(6)) emitter.module.requireExtension("SPV_KHR_terminate_invocation");
            emitter.terminate(Op::TerminateInvocation);
            break;
        case Keyword::IgnoreIntersection: emitter.terminate(Op::IgnoreIntersectionKHR); break;
        case Keyword::TerminateRay: emitter.terminate(Op::TerminateRayKHR); break;
        default:
            const Operands value = jump.value ? Operands{valueOf(emitter, *jump.value)} : Operands();
            emitter.locate(jump.loc);
            emitter.terminate(jump.value ? Op::ReturnValue : Op::Return, value);
    }
}

}  // namespace

void emitStatement(Emitter& emitter, const Stmt* stmt) {
    if (!stmt || emitter.body.block == 0) return;
    emitter.locate(stmt->loc);
    switch (stmt->kind) {
        case StmtKind::Expression: valueOf(emitter, *stmt->as<ExpressionStmt>().expr); break;
        case StmtKind::Declaration: emitDeclaration(emitter, stmt->as<DeclarationStmt>(), Reach::Certain); break;
        case StmtKind::Block: {
            const DebugScope scope(emitter, stmt->loc);
            for (const Stmt* inner : stmt->as<BlockStmt>().statements) emitStatement(emitter, inner);
            break;
        }
        case StmtKind::If: IfChain(emitter).emit(stmt->as<IfStmt>()); break;
        case StmtKind::Loop: emitLoop(emitter, stmt->as<LoopStmt>()); break;
        case StmtKind::Switch: emitSwitch(emitter, stmt->as<SwitchStmt>()); break;
        case StmtKind::Jump: emitJump(emitter, stmt->as<JumpStmt>()); break;
        case StmtKind::Case: break;
    }
}

}  // namespace shaderkiln::spirv
