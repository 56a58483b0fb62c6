#include "compiler/sema/calls/builtin_calls.hpp"

#include "compiler/lang/spirv_grammar.hpp"
#include "compiler/sema/calls/memory_semantics.hpp"
#include "compiler/sema/core/conversions.hpp"
#include "compiler/sema/types/cooperative_types.hpp"

namespace shaderkiln {
namespace {

std::string_view nameOfCall(const Expr& call) {
    return call.overload().lowering->name.view();
}

void requireDerivatives(Checker& checker, const Expr& call, SourceLoc loc, std::string_view what) {
    if (checker.stage() == Stage::Fragment) return;
    if (workgroupStages.has(checker.stage())) {
        // The call may never be reached. If it is, there is no module.
        checker.require(Feature::ComputeDerivatives, loc, what, Breach::Lapse);
    } else {
        checker.error(loc, Diag::Stage, "{} needs derivatives, which a {} shader calling '{}' lacks", what,
                      describe(checker.stage()), nameOfCall(call));
    }
}

void checkTexelOffset(Checker& checker, const Expr& call, const Expr& offset, SourceLoc loc) {
    if (const Hook hook = call.overload().lowering->hook; hook == Hook::Gather || hook == Hook::GatherPattern) {
        if (!offset.isConstantOrSpecialized()) checker.require(Feature::Gpu5, loc, "an offset that is not constant");
    } else if (offset.isConstant()) {
        const int least = checker.limit(Limit::MinProgramTexelOffset);
        const int most = checker.limit(Limit::MaxProgramTexelOffset);
        if (std::ranges::any_of(offset.values(),
                                [&](Value value) { return value.integer() < least || value.integer() > most; })) {
            checker.error(loc, Diag::Argument, "a texel offset must be between {} and {}", least, most);
        }
    } else if (!offset.isSpecialized && !checker.has(Feature::EXT_texture_offset_non_const)) {
        checker.error(loc, Diag::NotConstant, "the offset of '{}' must be constant", nameOfCall(call));
    }
}

void checkInterpolant(Checker& checker, const Expr& call, const Expr& argument, SourceLoc loc) {
    bool selectsComponent = false;
    for (const Expr* step = &argument; step->isAccess(); step = &step->operand()) {
        const Type& base = *step->operand().type;
        selectsComponent = selectsComponent || base.isVector() || (checker.isEs() && base.is(TypeKind::Struct));
    }
    const bool isOfVertex = call.overload().lowering->set == lang::InstructionSet::Vendor;
    if (isOfVertex && !flagsAlong(argument).has(Flag::ExplicitInterpolation))
        checker.error(loc, Diag::Argument, "'{}' needs an input that is '__explicitInterpAMD'", nameOfCall(call));
    // GLSL 4.60 §8.14.2. Selecting components came with 4.40.
    if (storageOf(argument) != Storage::In || (selectsComponent && !checker.has(Feature::InterpolatedComponents))) {
        checker.error(loc, Diag::Argument, "'{}' needs an input, or an element of one", nameOfCall(call));
    }
}

void checkRayData(Checker& checker, const Expr& argument, EnumSet<Storage> storages, SourceLoc loc) {
    const auto matches = [&](const Variable* variable) {
        return storages.has(variable->qualifiers.storage) &&
               variable->qualifiers.layout.find(LayoutKey::Location) == argument.values()[0].bits();
    };
    if (!argument.isConstant()) {
        checker.error(loc, Diag::NotConstant, "the location must be a constant that is not specialized");
    } else if (std::ranges::none_of(checker.shader.globals, matches)) {
        checker.error(loc, Diag::Argument, "no {} variable has location {}",
                      lang::spell(lang::WordKind::Storage, storages.first()), argument.values()[0].integer());
    }
}

void checkArgument(Checker& checker, const Expr& call, const lang::Parameter& parameter, const Expr& argument,
                   SourceLoc loc) {
    const bool needsConstant =
        parameter.constant || (parameter.role == Role::Invocation && !checker.target().hasSpirv(5));
    if (needsConstant && !argument.isConstantOrSpecialized()) {
        checker.error(loc, Diag::NotConstant, "argument {} of '{}' must be constant",
                      &parameter - call.overload().parameters.begin() + 1, nameOfCall(call));
        return;
    }
    const int64_t value = argument.isConstant() ? argument.values()[0].integer() : 1;
    switch (parameter.role) {
        case Role::Bias: requireDerivatives(checker, call, loc, "a bias"); break;
        case Role::Offset: checkTexelOffset(checker, call, argument, loc); break;
        case Role::Interpolant: checkInterpolant(checker, call, argument, loc); break;
        case Role::Payload:
        case Role::Callable:
        case Role::HitAttributesNV:
        case Role::HitAttributes: checkRayData(checker, argument, storagesLocatedBy(parameter.role), loc); break;
        case Role::Component:
            if (value < 0 || value > 3) checker.error(loc, Diag::Argument, "the component must be 0, 1, 2 or 3");
            break;
        case Role::ClusterSize:
            if (value < 1 || !std::has_single_bit(static_cast<uint64_t>(value))) {
                checker.error(loc, Diag::Argument, "the cluster size must be a power of two");
            }
            break;
        case Role::Stream:
            checker.shader.usesStreams = true;
            if (value < 0) checker.error(loc, Diag::Argument, "a stream cannot be negative");
            break;
        case Role::Committed:
            if (argument.isSpecialized) checker.error(loc, Diag::NotConstant, "'committed' cannot be specialized");
            break;
        default: break;
    }
}

void checkAtomicMemory(Checker& checker, const Expr& call, SourceLoc loc) {
    const Expr& memory = call.operand();
    const Storage storage = storageOf(memory);
    if (!traitsOf(storage).has(StorageTrait::Atomic)) {
        checker.error(loc, Diag::Argument, "'{}' works on buffer and shared variables only", nameOfCall(call));
    } else if (!call.overload().is(spv::Op::AtomicLoad)) {
        checkWritable(checker, memory, loc, formatText("'{}'", nameOfCall(call)));
    }
    if (!call.overload().is(spv::Op::AtomicStore)) useValue(checker, &call.operand());
}

spv::ImageFormat formatOf(const Expr& image) {
    if (image.is(ExprKind::Index)) return formatOf(image.operand());
    return (image.is(ExprKind::Member) ? image.member().qualifiers : image.variable()->qualifiers).format;
}

void checkFootprint(Checker& checker, const Expr& call, SourceLoc loc) {
    const Type& given = *call.argument(Role::Texel)->type;
    const std::string wanted = formatText("gl_TextureFootprint{}DNV", call.operand().type->shape.dimensions());
    if (!given.is(TypeKind::Struct) || given.record->name.text() != wanted)
        checker.error(loc, Diag::Argument, "'{}' writes to a {}, not to {}", nameOfCall(call), wanted, given);
}

/// SPV_KHR_abort: the message is laid out, and matches the values logically, which a bool within an aggregate cannot.
bool fitsInMessage(const Type& type) {
    constexpr EnumSet<TypeKind> dataKinds = {TypeKind::Numeric, TypeKind::Reference, TypeKind::Array, TypeKind::Struct};
    const bool isData = (kindsIn(type) - dataKinds).empty() && !containsLongVector(type) && !containsCooperative(type);
    const bool hasFixedSize = !containsUnsizedArray(type) && !containsSpecializedArray(type);
    return isData && hasFixedSize && (type.isNumeric() || !scalarsIn(type).has(Scalar::Bool));
}

void checkAbort(Checker& checker, const Expr& call) {
    for (Expr* argument : call.operands) {
        const bool isFormat = argument == call.operands.front() && argument->is(ExprKind::String);
        if (isFormat || useValue(checker, argument)->isError()) continue;
        if (!fitsInMessage(*argument->type))
            checker.error(argument->range.first, Diag::Argument, "a message cannot hold {}", *argument->type);
    }
}

void checkPrint(Checker& checker, const Expr& call) {
    for (Expr* argument : call.operands) {
        if (argument->is(ExprKind::String)) continue;
        const Type& type = *useValue(checker, argument)->type;
        if (type.isUnsizedArray() || type.innermost().is(TypeKind::Block) || (containsOpaque(type) && !type.isOpaque()))
            checker.error(argument->range.first, Diag::Argument, "{} cannot be read as a whole", type);
    }
}

void checkImageAccess(Checker& checker, const Expr& call, SourceLoc loc) {
    const lang::Overload& overload = call.overload();
    const Hook hook = overload.lowering->hook;
    const bool reads = hook != Hook::ImageStore && !overload.is(spv::Op::AtomicStore);
    const bool writes = hook != Hook::ImageLoad && !overload.is(spv::Op::AtomicLoad);
    const FlagSet flags = flagsAlong(call.operand());
    if (reads && flags.has(Flag::WriteOnly)) {
        checker.error(loc, Diag::NotReadable, "'{}' cannot read a write-only image", nameOfCall(call));
    }
    if (writes && flags.has(Flag::ReadOnly)) {
        checker.error(loc, Diag::NotAssignable, "'{}' cannot write to a read-only image", nameOfCall(call));
    }
    const Variable* image = rootVariable(call.operand());
    if (hook != Hook::ImageAtomic || !image) return;
    if (image->type->innermost().is(TypeKind::Struct))
        return checker.deferError(loc, "an atomic operation needs an image with a format");
    if (image->scope == VariableScope::Parameter && !checker.target().isSpirv()) return;
    using enum spv::ImageFormat;
    const spv::ImageFormat format = formatOf(call.operand());
    if (call.type->isVector()) {
        const spv::ImageFormat wanted = call.type->rows() == 2 ? Rg16f : Rgba16f;
        if (format != wanted)
            checker.error(loc, Diag::Argument, "'{}' needs an image with the format {}", nameOfCall(call),
                          lang::spell(lang::WordKind::Format, wanted));
    } else if (format != R32i && format != R32ui && format != R32f && format != R64i && format != R64ui) {
        checker.error(loc, Diag::Argument, "'{}' needs an image with the format r32i, r32ui, r32f, r64i or r64ui",
                      nameOfCall(call));
    }
}

/// For what must run exactly once in every invocation.
void requireStraightLineOfMain(Checker& checker, const Expr& call, SourceLoc loc) {
    const FunctionContext& body = checker.body;
    if (!body.function || body.function->name.text() != "main") {
        checker.error(loc, Diag::ControlFlow, "'{}' may only be called in 'main' here", nameOfCall(call));
    } else if (body.branches > 0 || body.hasReturned) {
        checker.error(loc, Diag::ControlFlow, "'{}' cannot be within control flow, or after a 'return'",
                      nameOfCall(call));
    }
}

void checkInterlock(Checker& checker, const Expr& call, SourceLoc loc) {
    requireStraightLineOfMain(checker, call, loc);
    const bool begins = call.overload().is(spv::Op::BeginInvocationInterlockEXT);
    SourceLoc& seen = begins ? checker.interlockBegin : checker.interlockEnd;
    if (seen) checker.error(loc, Diag::ControlFlow, "'{}' may be called only once", nameOfCall(call));
    if (!begins && !checker.interlockBegin) checker.error(loc, Diag::ControlFlow, "the interlock has not begun");
    seen = loc;
}

void checkSaturatedConversion(Checker& checker, const Expr& call, SourceLoc loc) {
    const Type& to = *call.operand().type;
    Expr*& value = call.operands[1];
    if (value->type->isNumeric() && isInteger(value->type->scalar()))
        value = convertComponents(checker, value, Scalar::Float);
    Type from = *value->type;
    const bool narrows = isFloating(to.scalar()) && bitWidth(to.scalar()) == 8 && isFloating(from.scalar()) &&
                         bitWidth(from.scalar()) > 8;
    from.shape.scalar = to.scalar();
    if (!narrows || !(sameType(from, to) || (to.is(TypeKind::CoopMatrix) && convertsCoopMatrix(checker, from, to)))) {
        checker.error(loc, Diag::Argument, "'{}' converts wider floating-point values to as many 8-bit ones",
                      nameOfCall(call));
    }
}

bool isSubgroupOperation(spv::Op op) {
    const lang::InstructionInfo* info = lang::findInstruction(op);
    return info != nullptr && info->family == lang::InstructionFamily::Collective && info->requirement.coreSince == 3;
}

void checkInstruction(Checker& checker, const Expr& call, SourceLoc loc) {
    if (call.overload().lowering->hook == Hook::Derivative && !checker.firstDerivative) checker.firstDerivative = loc;
    if (checker.target().isSpirv() && !checker.target().hasSpirv(3) &&
        isSubgroupOperation(static_cast<spv::Op>(call.overload().opcode))) {
        checker.error(loc, Diag::Unavailable, "'{}' needs SPIR-V 1.3; choose a newer --target-env", nameOfCall(call));
    }
}

}  // namespace

void checkBuiltinCall(Checker& checker, const Expr& call, SourceLoc loc) {
    const lang::Overload& overload = call.overload();
    for (size_t index = 0; index < overload.parameters.size(); ++index) {
        checkArgument(checker, call, overload.parameters[index], call.operand(index), loc);
    }
    if (call.argument(Role::Semantics)) checkMemorySemantics(checker, call, loc);
    if (overload.lowering->set == lang::InstructionSet::Core) checkInstruction(checker, call, loc);
    switch (overload.lowering->hook) {
        case Hook::QueryLod: requireDerivatives(checker, call, loc, "querying the level of detail"); break;
        case Hook::Atomic: checkAtomicMemory(checker, call, loc); break;
        case Hook::ImageLoad:
        case Hook::ImageStore:
        case Hook::ImageAtomic: checkImageAccess(checker, call, loc); break;
        case Hook::Barrier:
            if (checker.stage() == Stage::TessControl) requireStraightLineOfMain(checker, call, loc);
            break;
        case Hook::Interlock: checkInterlock(checker, call, loc); break;
        case Hook::SaturatedConvert: checkSaturatedConversion(checker, call, loc); break;

        case Hook::Footprint: checkFootprint(checker, call, loc); break;
        case Hook::Abort: checkAbort(checker, call); break;
        case Hook::Printf: checkPrint(checker, call); break;
        default: break;
    }
}

}  // namespace shaderkiln
