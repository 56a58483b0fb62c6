#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/conversions.hpp"
#include "compiler/spirv/debug_info.hpp"
#include "compiler/spirv/expressions.hpp"
#include "compiler/spirv/places.hpp"
#include "compiler/spirv/types.hpp"

namespace shaderkiln::spirv {
namespace {

using spv::DebugOp;

enum Encoding : uint8_t { Boolean = 2, Floating = 3, Signed = 4, Unsigned = 6 };
constexpr uint32_t structureTag = 1;

// Revision 101 is newer than some headers.
constexpr auto typeVectorId = static_cast<DebugOp>(109);
constexpr auto typeCooperativeMatrix = static_cast<DebugOp>(110);

Encoding encodingOf(Scalar scalar) {
    return isFloating(scalar) ? Floating : isSigned(scalar) ? Signed : isUnsigned(scalar) ? Unsigned : Boolean;
}

Id asUnsigned(Emitter& emitter, const Expr& constant) {
    const Id value = constantValueOf(emitter, constant);
    const Emitter::OutputTo output(emitter, Output::Constants);
    return convert(emitter, {value, constant.type}, *numericType(Scalar::Uint));
}

}  // namespace

Id DebugInfo::opaqueOf(const Type& type) {
    const Id name = emitter_.module.string(nameOf(type));
    const Id linkageName = emitter_.module.string("@" + nameOf(type));
    const Operands place = placeOf({});
    const Operands start = concatenate({name, number(structureTag)}, place);
    return describe(
        DebugOp::DebugTypeComposite,
        concatenate(start, {unit_, linkageName, describe(DebugOp::DebugInfoNone, {}), number(flagIsPublic)}));
}

Id DebugInfo::describeNewer(DebugOp op, const Operands& operands) {
    revision_ = 101;
    return describe(op, operands);
}

Id DebugInfo::scalarOf(Scalar scalar) {
    const Operands operands = {emitter_.module.string(nameOf(*numericType(scalar))), number(bitWidth(scalar)),
                               number(encodingOf(scalar)), number(0)};
    const lang::ScalarInfo& info = lang::infoOf(scalar);
    if (!info.hasEncoding) return describe(DebugOp::DebugTypeBasic, operands);
    return describeNewer(DebugOp::DebugTypeBasic, concatenate(operands, {number(indexOf(info.encoding))}));
}

Operands DebugInfo::compositeOf(const Record& record) {
    const Id name = emitter_.module.string(record.name.text());
    const Operands end = {unit_, name, number(0), number(flagIsPublic)};
    const Operands place = placeOf(record.loc);
    Operands operands = concatenate(concatenate({name, number(structureTag)}, place), end);
    for (const Member& member : record.members) {
        const Operands memberPlace = placeOf(member.loc);
        const Operands start =
            concatenate({emitter_.module.string(member.name.text()), typeOf(*member.type)}, memberPlace);
        operands.push_back(
            describe(DebugOp::DebugTypeMember, concatenate(start, {number(0), number(0), number(flagIsPublic)})));
    }
    return operands;
}

void DebugInfo::describeReferent(const Record& block) {
    ++openReferents_;
    const Operands operands = compositeOf(block);
    const Id type = spirv::typeOf(emitter_, *voidType());
    emitter_.module.append(
        Section::Globals, Op::ExtInst,
        concatenate({type, referents_[block.name.id()].block, set_, DebugOp::DebugTypeComposite}, operands));
    --openReferents_;
}

Id DebugInfo::referenceOf(const Type& type) {
    // A longer chain of blocks that point to the next is cut, for the sake of the stack.
    constexpr int mostOpenReferents = 16;
    Referent& referent = referents_[type.record->name.id()];
    Op op = Op::ExtInstWithForwardRefsKHR;
    if (referent.block == 0) {
        referent.block = emitter_.module.newId();
        if (openReferents_ == mostOpenReferents) {
            pendingReferents_.push_back(type.record);
        } else {
            describeReferent(*type.record);
            op = Op::ExtInst;
        }
    }
    if (referent.pointer != 0) return referent.pointer;
    const Operands operands = {set_, DebugOp::DebugTypePointer, referent.block,
                               number(indexOf(StorageClass::PhysicalStorageBuffer)), number(0)};
    return referent.pointer = emitter_.module.declare(op, spirv::typeOf(emitter_, *voidType()), operands);
}

Id DebugInfo::typeOf(const Type& type) {
    if (type.isVoid()) return spirv::typeOf(emitter_, type);
    if (type.isScalar()) return scalarOf(type.scalar());
    if (type.isLongVector()) {
        const Id count = type.size->specialized ? asUnsigned(emitter_, *type.size->specialized) : number(type.rows());
        return describeNewer(typeVectorId, {scalarOf(type.scalar()), count});
    }
    if (type.isVector()) return describe(DebugOp::DebugTypeVector, {scalarOf(type.scalar()), number(type.rows())});
    if (type.isMatrix()) {
        return describe(DebugOp::DebugTypeMatrix, {typeOf(*indexedType(type)), number(type.columns()),
                                                   constantOf(emitter_, Scalar::Bool, Value::ofBool(true))});
    }
    if (type.isArray()) return describe(DebugOp::DebugTypeArray, {typeOf(*type.element), lengthOf(emitter_, type)});
    if (type.is(TypeKind::Reference)) return referenceOf(type);
    if (type.is(TypeKind::CoopMatrix) && !type.isVendorMatrix()) {
        Operands operands = {scalarOf(type.scalar())};
        for (const Expr* parameter : type.parameters) operands.push_back(asUnsigned(emitter_, *parameter));
        return describeNewer(typeCooperativeMatrix, operands);
    }
    if (!type.isRecord()) return opaqueOf(type);
    if (const auto known = records_.find(type.record); known != records_.end()) return known->second;
    const Id id = describe(DebugOp::DebugTypeComposite, compositeOf(*type.record));
    return records_[type.record] = id;
}

}  // namespace shaderkiln::spirv
