#include "compiler/spirv/functions.hpp"

#include "compiler/lang/spelled_out.hpp"
#include "compiler/spirv/conversions.hpp"
#include "compiler/spirv/debug_info.hpp"
#include "compiler/spirv/decorations.hpp"
#include "compiler/spirv/expressions.hpp"
#include "compiler/spirv/intrinsics.hpp"
#include "compiler/spirv/memory.hpp"
#include "compiler/spirv/places.hpp"
#include "compiler/spirv/statements.hpp"
#include "compiler/spirv/types.hpp"
#include "compiler/spirv/variables.hpp"

namespace shaderkiln::spirv {
namespace {

enum class Passing : uint8_t {
    Value,
    Original,  ///< A pointer to the argument itself, which cannot be copied.
    Copy,      ///< A pointer to a copy that the caller makes.
    /// A value, which the optimizer turns into `Copy` if the call survives. Until then it has less to do.
    DeferredCopy,
};

/// As in glslang, only `const in` is a value. Some drivers crash on other signatures, and Mesa calls kept functions by
/// these.
Passing passingOf(const Emitter& emitter, const Variable& parameter) {
    const EnumSet<TypeKind> kinds = kindsIn(*parameter.type);
    if (kinds.hasAny(opaqueKinds)) return Passing::Original;
    if (parameter.direction != Direction::In || parameter.qualifiers.has(Flag::SpirvByReference)) return Passing::Copy;
    if (parameter.qualifiers.storage == Storage::Const) return Passing::Value;
    // An array has to be in memory anyway.
    return emitter.feedsOptimizer() && !kinds.has(TypeKind::Array) ? Passing::DeferredCopy : Passing::Copy;
}

Binding bindingFor(const Variable& parameter, Passing passing, Representation representation) {
    if (passing != Passing::Original || representation.isValue) return {.isPointer = passing == Passing::Copy};
    const EnumSet<TypeKind> kinds = kindsIn(*parameter.type);
    const StorageClass storage = kinds.hasAny(traversalKinds)         ? StorageClass::Private
                                 : kinds.has(TypeKind::AtomicCounter) ? StorageClass::AtomicCounter
                                 : kinds.has(TypeKind::Attachment)    ? StorageClass::TileImageEXT
                                 : representation.isTileAttachment    ? StorageClass::TileAttachmentQCOM
                                                                      : StorageClass::UniformConstant;
    return {.storage = storage, .representation = representation};
}

/// A value that changes, or that a variable may index, has to be in memory.
bool needsCopy(const Emitter& emitter, const Variable& parameter) {
    if (parameter.type->isOpaque()) return false;
    return parameter.written || kindsIn(*parameter.type).has(TypeKind::Array) || emitter.options.debugInfo.nonSemantic;
}

void bindParameter(Emitter& emitter, const Variable& parameter, const Binding& passed) {
    if (passed.isPointer || !needsCopy(emitter, parameter)) {
        emitter.body.locals[&parameter] = passed;
        emitter.name(passed.id, parameter.name.text());
    } else {
        Place copy = placeOf(bindingOf(emitter, parameter), parameter);
        store(emitter, copy, passed.id);
    }
}

uint32_t controlOf(const Function& function) {
    uint32_t control = spv::FunctionControl::None;
    for (const AttributeUse& use : function.attributes) {
        if (use.attribute == Attribute::Inline) control = spv::FunctionControl::Inline;
        if (use.attribute == Attribute::DontInline) control = spv::FunctionControl::DontInline;
    }
    return control;
}

void emitBody(Emitter& emitter, const Function& function) {
    if (&function == emitter.shader.entryPoint) {
        for (const Shader::Item& item : emitter.shader.items) {
            if (std::holds_alternative<const DeclarationStmt*>(item)) emitStatement(emitter, &codeOf(item));
        }
    }
    for (const Stmt* stmt : function.body->statements) emitStatement(emitter, stmt);
    emitter.locate(function.body->end);
    if (function.returnType->isVoid()) {
        emitter.terminate(Op::Return);
    } else if (emitter.body.block != 0) {
        emitter.terminate(Op::ReturnValue, {emitter.emit(Op::Undef, typeOf(emitter, *function.returnType), {})});
    }
}

void emitFunction(Emitter& emitter, const FunctionInstance& instance, Id id) {
    const Function& function = *instance.function;
    ModuleBuilder& module = emitter.module;
    // The lists keep their memory from one function to the next.
    emitter.body = {
        .function = &function, .variables = std::move(emitter.body.variables), .code = std::move(emitter.body.code)};
    emitter.body.variables.truncate(0);
    emitter.body.code.truncate(0);
    module.setLoc(function.loc);
    emitter.limit(function.loc, function.parameters.size(), 255, "parameters");

    useArithmetic(emitter, *function.returnType);
    Operands signature = {typeOf(emitter, *function.returnType)};
    std::vector<Binding> passed;
    for (const Variable* parameter : function.parameters) {
        const Passing passing = passingOf(emitter, *parameter);
        Binding& binding = passed.emplace_back(bindingFor(*parameter, passing, instance.parameters[passed.size()]));
        const Id type = typeOf(emitter, *parameter->type, binding.representation);
        useArithmetic(emitter, *parameter->type);
        signature.push_back(binding.representation.isInHeap ? untypedPointer(emitter, binding.storage)
                            : binding.isPointer             ? pointerTo(emitter, binding.storage, type)
                                                            : type);
        binding.id = module.newId();
        emitter.markPrecision(binding.id, parameter->qualifiers.precision);
        decorateAliasing(emitter, binding.id, *parameter->type, parameter->qualifiers.flags,
                         passing == Passing::Value ? Holder::Value : Holder::Pointer);
    }
    const Id type = module.share(Op::TypeFunction, 0, signature);
    emitter.name(id, &function == emitter.shader.entryPoint ? emitter.options.entryPointName : function.name.text());
    if (emitter.options.exportFunctions && id == functionId(emitter, {&function})) {
        module.decorate(id, Decoration::LinkageAttributes,
                        concatenate(withString({}, function.name.text()), {spv::LinkageType::Export}));
    }
    emitter.markPrecision(id, function.returnQualifiers.precision);

    const Id entry = emitter.body.block = module.newId();
    if (emitter.debug) emitter.debug->beginFunction(function, id);
    for (size_t index = 0; index < passed.size(); ++index) {
        bindParameter(emitter, *function.parameters[index], passed[index]);
        if (emitter.debug) emitter.debug->describeLocal(*function.parameters[index], static_cast<uint32_t>(index + 1));
    }
    emitBody(emitter, function);

    Words& words = module.section(Section::Functions);
    module.append(words, Op::Function, {signature[0], id, controlOf(function), type});
    for (size_t index = 0; index < passed.size(); ++index) {
        Operands operands = {signature[index + 1], passed[index].id};
        if (passingOf(emitter, *function.parameters[index]) == Passing::DeferredCopy)
            operands.push_back(byPointerMarker);
        module.append(words, Op::FunctionParameter, operands);
    }
    module.append(words, Op::Label, {entry});
    words.append(emitter.body.variables);
    words.append(emitter.body.code);
    module.append(words, Op::FunctionEnd, {});
}

Id copyFor(Emitter& emitter, const Variable& parameter, Id value) {
    Place copy{.base = newLocal(emitter, *parameter.type, 0, parameter.qualifiers.flags), .type = parameter.type};
    emitter.markPrecision(copy.base, parameter.qualifiers.precision);
    store(emitter, copy, value);
    return copy.base;
}

/// An argument that is written back after the call.
struct WriteBack {
    Place argument;
    Place copy;
    const Type* argumentType = nullptr;
};

}  // namespace

Id functionId(Emitter& emitter, FunctionInstance instance) {
    instance.parameters.resize(instance.function->parameters.size());
    Id& id = emitter.functions.ids[instance];
    if (id == 0) {
        id = emitter.module.newId();
        emitter.functions.pending.push_back(std::move(instance));
    }
    return id;
}

void emitPendingFunctions(Emitter& emitter) {
    for (; !emitter.functions.pending.empty(); emitter.functions.pending.pop_front()) {
        const FunctionInstance& instance = emitter.functions.pending.front();
        emitFunction(emitter, instance, emitter.functions.ids[instance]);
    }
}

Id call(Emitter& emitter, const Expr& expr) {
    const Function& function = expr.function()->definition();
    const Intrinsic* instruction = function.instruction();
    FunctionInstance instance{&function, std::vector<Representation>(function.parameters.size())};
    Operands arguments;
    Operands areIds;
    std::vector<WriteBack> writeBacks;
    for (size_t index = 0; index < function.parameters.size(); ++index) {
        const Variable& parameter = *function.parameters[index];
        const Expr& argument = expr.operand(index);
        const bool byReference = parameter.qualifiers.has(Flag::SpirvByReference);
        const bool isLiteral = parameter.qualifiers.has(Flag::SpirvLiteral) && instruction;
        const Passing passing = passingOf(emitter, parameter);
        if (isLiteral) {
            arguments = concatenate(arguments, literalOf(argument));
        } else if (!instruction && parameter.type->is(TypeKind::AccelerationStructure) &&
                   !isInMemory(emitter, argument)) {
            instance.parameters[index].isValue = true;
            arguments.push_back(valueOf(emitter, argument));
        } else if (instruction ? byReference : passing == Passing::Original) {
            Place place = placeOf(emitter, argument);

            instance.parameters[index] = place.representation;
            arguments.push_back(pointerOf(emitter, place));
        } else if (parameter.direction == Direction::In && !byReference) {
            const Id value = valueOf(emitter, argument);
            arguments.push_back(passing == Passing::Copy && !instruction ? copyFor(emitter, parameter, value) : value);
        } else {
            WriteBack& back =
                writeBacks.emplace_back(WriteBack{placeOf(emitter, argument),
                                                  {.base = newLocal(emitter, *parameter.type), .type = parameter.type},
                                                  argument.type});
            if (parameter.direction != Direction::Out) store(emitter, back.copy, load(emitter, back.argument));
            arguments.push_back(back.copy.base);
        }
        while (instruction && areIds.size() < arguments.size()) areIds.push_back(isLiteral ? 0U : 1U);
    }

    emitter.locate(expr.loc);
    const Id callee = instruction ? 0 : functionId(emitter, std::move(instance));
    const Id result =
        instruction ? spellOutInstruction(emitter, *instruction, *expr.type, arguments, areIds)
                    : emitter.emit(Op::FunctionCall, typeOf(emitter, *expr.type), concatenate({callee}, arguments));
    for (WriteBack& back : writeBacks) {
        const Typed value{load(emitter, back.copy), back.copy.type};
        store(emitter, back.argument, value.type->isNumeric() ? convert(emitter, value, *back.argumentType) : value.id);
    }
    return expr.type->isVoid() ? 0 : result;
}

}  // namespace shaderkiln::spirv
