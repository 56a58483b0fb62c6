#include "compiler/opt/ir/types.hpp"

#include <algorithm>

#include "compiler/opt/ir/constants.hpp"
#include "compiler/opt/ir/module.hpp"
#include "compiler/opt/settings/limits.hpp"

namespace shaderkiln::opt {
namespace {

constexpr uint32_t longestVector = 4;

Scalar scalarDeclaredBy(const Module& module, const Instruction& declaration) {
    if (declaration.op == Op::TypeBool) return Scalar::Bool;
    const uint32_t width = declaration.word(0);
    Scalar scalar = Scalar::None;
    if (declaration.op == Op::TypeInt) {
        scalar = integerScalar(width, declaration.word(1) != 0);
    } else if (const bool hasOtherEncoding = declaration.count > 1; !hasOtherEncoding) {
        scalar = width == 16 ? Scalar::Float16 : width == 32 ? Scalar::Float : Scalar::Double;
    }
    return bitWidth(scalar) == width && !module.storageOnlyScalars.has(scalar) ? scalar : Scalar::None;
}

void describeNumbers(const Module& module, const Instruction& declaration, Type& type) {
    const bool isVector = declaration.op == Op::TypeVector;
    const Type& part = module.type(type.element = declaration[0]);
    if (!part.is(isVector ? Type::Kind::Scalar : Type::Kind::Vector)) return;
    if (declaration.word(1) > longestVector) {
        type.kind = Type::Kind::Whole;
        return;
    }
    type.kind = isVector ? Type::Kind::Vector : Type::Kind::Matrix;
    type.parts = declaration.word(1);
    type.shape = part.shape;
    (isVector ? type.shape.rows : type.shape.columns) = static_cast<uint8_t>(type.parts);
}

void describeAggregate(const Module& module, const Instruction& declaration, Type& type) {
    uint64_t leaves = 0;
    const auto addParts = [&](Id part, uint64_t copies) {
        leaves += copies * std::max(module.type(part).leaves, 1U);
        type.within |= module.type(part).within;
    };
    if (declaration.op == Op::TypeStruct) {
        type.kind = Type::Kind::Struct;
        type.parts = declaration.count;
        for (const Operand member : declaration.operands()) addParts(member.id(), 1);
        for (const Flags member : type.memberFlags) type.within |= member & Flags{Flag::Volatile, Flag::Coherent};
    } else {
        type.kind = Type::Kind::Array;
        if (declaration.op == Op::TypeArray) type.parts = constantIndex(module, declaration[1]).value_or(0);
        addParts(type.element = declaration[0], type.parts);
    }
    type.leaves = leaves <= limits::splitParts ? static_cast<uint32_t>(leaves) : 0;
}

}  // namespace

void describeType(const Module& module, const Instruction& declaration, Type& type) {
    switch (declaration.op) {
        case Op::TypeBool:
        case Op::TypeInt:
        case Op::TypeFloat:
            type.kind = Type::Kind::Scalar;
            type.shape = Shape::numeric(scalarDeclaredBy(module, declaration));
            break;
        case Op::TypeVector:
        case Op::TypeMatrix: describeNumbers(module, declaration, type); break;
        case Op::TypeArray:
        case Op::TypeRuntimeArray:
        case Op::TypeStruct: describeAggregate(module, declaration, type); break;
        case Op::TypePointer: type.element = declaration[1]; [[fallthrough]];
        case Op::TypeUntypedPointerKHR:
            type.kind = Type::Kind::Pointer;
            type.storage = declaration.as<StorageClass>(0);
            break;
        case Op::TypeImage:
        case Op::TypeSampler:
        case Op::TypeSampledImage:
        case Op::TypeTensorARM:
        case Op::TypeAccelerationStructureKHR: type.kind = Type::Kind::Handle; break;
        case Op::TypeVectorIdEXT:
        case Op::TypeCooperativeMatrixNV:
        case Op::TypeCooperativeMatrixKHR: type.element = declaration[0]; [[fallthrough]];
        case Op::TypeTensorLayoutNV:
        case Op::TypeTensorViewNV: type.kind = Type::Kind::Whole; break;
        default: break;
    }
}

bool matchLogically(const Module& module, Id first, Id second) {
    if (first == second) return true;
    const Type& one = module.type(first);
    const Type& other = module.type(second);
    if (!one.isAggregate() || one.kind != other.kind || one.parts != other.parts || one.parts == 0) return false;
    for (uint32_t index = 0; index < (one.is(Type::Kind::Struct) ? one.parts : 1); ++index) {
        if (!matchLogically(module, module.partType(first, index), module.partType(second, index))) return false;
    }
    return true;
}

}  // namespace shaderkiln::opt
