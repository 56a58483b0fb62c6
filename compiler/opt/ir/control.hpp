#pragma once

#include <vector>

#include "compiler/base/arena.hpp"
#include "compiler/opt/ir/instruction.hpp"

/// Control flow is a tree. A construct is one instruction in its block's code, and owns consecutive blocks: its merge,
/// which is the instruction's `block`, and then its arms.
namespace shaderkiln::opt {

using IdList = std::vector<Id, ArenaAllocator<Id>>;

/// Invariants, which `verify` checks:
/// - Code ends in a terminator, and has no other. A merge has no code: what follows its construct runs next.
/// - A jump goes to the merge of the `if` that it ends, to the next arm of the switch that it ends, or to where `break`
///   or `continue` would. Only the end of a continuing block jumps to the loop's body.
/// - A continuing block leaves its loop only by an `if` just before its end.
/// - A phi has an operand for each edge. Edge 0 of a loop's body or a switch's arm comes from the construct itself.
struct Block {
    IdList phis;
    IdList code;
    uint32_t edges = 0;
    uint32_t arms = 0;  ///< Of a merge.
    Id construct;
};

/// Ends the invocation, or at least this shader's part in it.
constexpr bool isAbort(Op op) {
    return op == Op::Kill || op == Op::TerminateInvocation || op == Op::IgnoreIntersectionKHR ||
           op == Op::TerminateRayKHR || op == Op::EmitMeshTasksEXT || op == Op::AbortKHR;
}

constexpr bool isReturn(Op op) {
    return op == Op::Return || op == Op::ReturnValue;
}

constexpr bool isTerminator(Op op) {
    return op == jumpOp || isReturn(op) || op == Op::Unreachable || isAbort(op);
}

inline BlockId mergeOf(const Instruction& construct) {
    SHADERKILN_CHECK(isConstruct(construct.op));
    return construct.block();
}

inline BlockId armOf(const Instruction& construct, uint32_t index) {
    return mergeOf(construct) + 1 + index;
}

inline BlockId armFor(const Instruction& branch, bool truth) {
    return armOf(branch, truth ? 0 : 1);
}

inline BlockId bodyOf(const Instruction& loop) {
    return armOf(loop, 0);
}

inline BlockId continuingOf(const Instruction& loop) {
    return armOf(loop, 1);
}

/// Three literal operands of a switch. The cases are in the order of their arms.
struct SwitchCase {
    static constexpr size_t defaultOperand = 2;
    static constexpr size_t firstOperand = 3;
    static constexpr size_t operandCount = 3;

    uint32_t arm = 0;
    uint32_t low = 0;
    uint32_t high = 0;

    static size_t countIn(const Instruction& selection) { return (selection.count - firstOperand) / operandCount; }
    static SwitchCase at(const Instruction& selection, size_t index) {
        const size_t first = firstOperand + index * operandCount;
        return {selection.word(first), selection.word(first + 1), selection.word(first + 2)};
    }
};

struct Function {
    Id id;  ///< Its `OpFunction`.
    std::vector<Id> parameters;
    std::vector<Id> variables;
    BlockId body;
    /// False once every use is a call that will be inlined.
    bool isNeeded = true;
};

}  // namespace shaderkiln::opt
