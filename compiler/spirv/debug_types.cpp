#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/debug_info.hpp"
#include "compiler/spirv/places.hpp"
#include "compiler/spirv/types.hpp"

namespace shaderkiln::spirv {
namespace {

using spv::DebugOp;

enum Encoding : uint8_t { Boolean = 2, Floating = 3, Signed = 4, Unsigned = 6 };
constexpr uint32_t structureTag = 1;

Encoding encodingOf(Scalar scalar) {
    return isFloating(scalar) ? Floating : isSigned(scalar) ? Signed : isUnsigned(scalar) ? Unsigned : Boolean;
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

Id DebugInfo::recordOf(const Type& type) {
    const Record& record = *type.record;
    if (const auto known = records_.find(&record); known != records_.end()) return known->second;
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
    return records_[&record] = describe(DebugOp::DebugTypeComposite, operands);
}

Id DebugInfo::typeOf(const Type& type) {
    if (type.isVoid()) return spirv::typeOf(emitter_, type);
    if (type.isScalar()) {
        return describe(DebugOp::DebugTypeBasic, {emitter_.module.string(nameOf(type)), number(bitWidth(type.scalar())),
                                                  number(encodingOf(type.scalar())), number(0)});
    }
    if (type.isLongVector()) return opaqueOf(type);
    if (type.isVector()) return describe(DebugOp::DebugTypeVector, {typeOf(*indexedType(type)), number(type.rows())});
    if (type.isMatrix()) {
        return describe(DebugOp::DebugTypeMatrix, {typeOf(*indexedType(type)), number(type.columns()),
                                                   constantOf(emitter_, Scalar::Bool, Value::ofBool(true))});
    }
    if (type.isArray()) return describe(DebugOp::DebugTypeArray, {typeOf(*type.element), number(type.length())});
    if (type.isRecord()) return recordOf(type);
    if (!type.is(TypeKind::Reference)) return opaqueOf(type);
    // By name only: a block may point to itself, and these instructions cannot refer forward.
    return describe(DebugOp::DebugTypePointer,
                    {opaqueOf(type), number(indexOf(StorageClass::PhysicalStorageBuffer)), number(0)});
}

}  // namespace shaderkiln::spirv
