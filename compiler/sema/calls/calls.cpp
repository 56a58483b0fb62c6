#include "compiler/sema/calls/calls.hpp"

#include "compiler/sema/calls/builtin_calls.hpp"
#include "compiler/sema/calls/cooperative_calls.hpp"
#include "compiler/sema/calls/deferred_errors.hpp"
#include "compiler/sema/calls/tensor_calls.hpp"
#include "compiler/sema/calls/vector_calls.hpp"
#include "compiler/sema/core/conversions.hpp"
#include "compiler/sema/core/indexing.hpp"
#include "compiler/sema/core/overloads.hpp"
#include "compiler/sema/core/precision.hpp"
#include "compiler/sema/expressions/operators.hpp"
#include "compiler/sema/expressions/primaries.hpp"

namespace shaderkiln {
namespace {

/// An argument that is written keeps its own type: the conversion happens on the way back.
void passArguments(Checker& checker, const Callee& callee, Name name, std::span<Expr*> arguments, SourceLoc loc) {
    for (size_t index = 0; index < callee.parameterCount(); ++index) {
        Expr*& argument = arguments[index];
        const Direction direction = callee.direction(index);
        const bool isValue = !argument->type->is(TypeKind::String) && !argument->is(ExprKind::FunctionName);
        if ((direction == Direction::In || direction == Direction::InOut) && isValue) useValue(checker, argument);
        if (direction == Direction::Out || direction == Direction::InOut) {
            checkWritable(checker, *argument, loc, inQuotes(name.text()));
        } else if (direction == Direction::In && argument->type->isNumeric() &&
                   callee.shape(index).kind == TypeKind::Numeric) {
            argument = convertComponents(checker, argument, callee.shape(index).scalar);
        }
    }
}

void checkOwnArgument(Checker& checker, const Variable& parameter, const Expr& argument, SourceLoc loc) {
    const Qualifiers& wanted = parameter.qualifiers;
    if (storageKinds.has(parameter.type->innermost().shape.kind)) {
        const FlagSet lost = (flagsAlong(argument) & memoryFlags) - wanted.flags - FlagSet{Flag::Restrict};
        if (!lost.empty()) {
            checker.error(loc, Diag::Argument, "the argument is '{}', so the parameter must be too",
                          lang::spell(lang::WordKind::Flag, lost.first()));
        }
    }
    if (argument.is(ExprKind::Construct) && argument.type->isOpaque()) {
        checker.error(loc, Diag::Argument, "a sampler must be constructed where it is used; pass its parts instead");
    }
    if (wanted.has(Flag::SpirvLiteral) && !argument.isConstant()) {
        checker.error(loc, Diag::NotConstant, "the argument for a 'spirv_literal' parameter must be constant");
    }
    if (!wanted.has(Flag::SpirvByReference) || dereferences(rootOf(argument))) return;
    if (Variable* root = rootVariable(argument); !root) {
        checker.error(loc, Diag::Argument, "the argument for a 'spirv_by_reference' parameter must be a variable");
    } else if (root->scope != VariableScope::Global) {
        // The instruction may write to it, so it has to be in memory.
        root->written = true;
    }
}

/// Where a call is faulty, any function of that name is better than none.
void noteCallee(Checker& checker, Name name, SourceLoc loc, Callee callee) {
    if (!callee && checker.scopes.find(name)) return noteUse(checker, name, loc);
    if (!callee && !builtinOverloads(name).empty()) callee.builtin = builtinOverloads(name).data();
    if (callee) noteOccurrence(checker, name, loc, callee.function ? Meaning(callee.function) : callee.builtin);
}

Expr* callOwn(Checker& checker, Function& function, std::span<Expr*> arguments, SourceLoc loc, SourceLoc end) {
    for (size_t index = 0; index < arguments.size(); ++index) {
        checkOwnArgument(checker, *function.parameters[index], *arguments[index], loc);
    }
    checker.noteCall(function, loc);
    if (checker.target().isSpirv()) deferSpirvErrors(checker, function, arguments);
    Expr* expr = checker.make(ExprKind::Call, end, function.returnType, arguments);
    expr->payload = &function;
    expr->precision = function.returnQualifiers.precision;
    expr->isNonUniform = function.returnQualifiers.has(Flag::NonUniform);
    return expr;
}

void setBuiltinPrecision(const Checker& checker, Expr& call) {
    const lang::Overload& overload = call.overload();
    if (!tracksPrecision(checker.dialect) || call.operands.empty()) return;
    // The offset and count of a bit field, and where to interpolate, have no say in the result's precision.
    const bool firstOnly = overload.is(spv::Op::BitFieldSExtract) || overload.is(spv::Op::BitFieldUExtract) ||
                           call.argument(Role::Interpolant) != nullptr;
    const size_t counted = firstOnly ? 1 : overload.is(spv::Op::BitFieldInsert) ? 2 : overload.parameters.size();
    Precision operation = Precision::None;
    for (size_t index = 0; index < counted; ++index) {
        operation = std::max(operation, call.operand(index).precision);
        if (checker.isEs()) operation = std::max(operation, overload.parameters[index].precision);
    }
    for (Expr* argument : call.operands) propagatePrecision(*argument, operation);
    call.operationPrecision = operation;
    if (!takesPrecision(*call.type)) return;

    const Hook hook = overload.lowering->hook;
    const bool isQuery = hook == Hook::QuerySize || hook == Hook::Query || hook == Hook::QueryLod;
    if (overload.precision != Precision::None && (checker.isEs() || isQuery)) {
        call.precision = overload.precision;
    } else {
        call.precision = call.operand().type->isOpaque() && !isQuery ? call.operand().precision : operation;
    }
}

const Type* resultOf(Checker& checker, const lang::Overload& overload, std::span<Expr* const> arguments) {
    if (overload.anyLength) {
        const auto longVector = std::ranges::find_if(arguments, &Type::isLongVector, &Expr::type);
        if (longVector != arguments.end()) return withScalar(*(*longVector)->type, overload.result->scalar);
    }
    return typeWithShape(checker.arena, *overload.result);
}

Expr* callBuiltin(Checker& checker, const lang::Overload& overload, std::span<Expr*> arguments, SourceLoc loc,
                  SourceLoc end) {
    const Hook hook = overload.lowering->hook;
    Expr* call = checker.make(ExprKind::BuiltinCall, end, resultOf(checker, overload, arguments), arguments);
    call->payload = &overload;
    call->range.first = loc;
    const size_t errorsBefore = checker.workspace.diagnostics.errorCount();
    if (cooperativeHooks.has(hook)) checkCooperativeCall(checker, *call, loc);
    if (coopVectorHooks.has(hook)) checkCoopVectorCall(checker, *call, loc);
    if (hook == Hook::PackLongVector || hook == Hook::UnpackLongVector) checkLongVectorPacking(checker, *call, loc);
    if (tensorHooks.has(hook)) checkTensorCall(checker, *call, loc);
    checkBuiltinCall(checker, *call, loc);
    if (checker.target().isSpirv()) deferSpirvErrors(checker, *call);
    setBuiltinPrecision(checker, *call);
    // Folding trusts the arguments to fit the instruction.
    if (checker.workspace.diagnostics.errorCount() != errorsBefore) return call;
    // GLSL 4.60 §4.3.3. Built-in functions were not constant expressions before 1.20.
    return checker.has(Feature::ConstantBuiltinCalls) || checker.body.function ? finishOperation(checker, call) : call;
}

}  // namespace

Expr* checkCall(Checker& checker, Name name, SourceLoc loc, std::span<Expr*> arguments, SourceLoc end) {
    if (std::ranges::any_of(arguments, &Expr::isError)) {
        if (checker.index) noteCallee(checker, name, loc, {});
        return checker.errorExpr(loc);
    }
    const Symbol* symbol = checker.scopes.find(name);
    if (symbol && symbol->variable && symbol->variable->type->is(TypeKind::Subroutine))
        return checkSubroutineCall(checker, checkIdentifier(checker, name, loc), arguments, end);
    const bool isReported = symbol != nullptr && symbol->variable != nullptr && symbol->variable->type->isError();
    if (isReported && builtinOverloads(name).empty() && !checker.functions.get(name)) return checker.errorExpr(loc);
    const Callee callee = resolveCall(checker, name, loc, arguments);
    if (checker.index) noteCallee(checker, name, loc, callee);
    if (!callee) return checker.errorExpr(loc);
    passArguments(checker, callee, name, arguments, loc);
    return callee.function ? callOwn(checker, *callee.function, arguments, loc, end)
                           : callBuiltin(checker, *callee.builtin, arguments, loc, end);
}

Expr* checkSubroutineCall(Checker& checker, Expr* uniform, std::span<Expr*> arguments, SourceLoc end) {
    const SourceLoc loc = uniform->range.first;
    if (std::ranges::any_of(arguments, &Expr::isError)) return checker.errorExpr(loc);
    Function& signature = *uniform->type->signature;
    const Callee callee = resolveCall(checker, signature, loc, arguments);
    if (!callee) return checker.errorExpr(loc);
    passArguments(checker, callee, signature.name, arguments, loc);
    // The uniform is evaluated first, with any index, and the call is one of its type.
    return checkBinary(checker, Operator::Comma, uniform, callOwn(checker, signature, arguments, loc, end), end);
}

}  // namespace shaderkiln
