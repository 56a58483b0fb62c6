// Copying values between memory that is laid out and memory that is not.

#include "compiler/spirv/copies.hpp"

#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/conversions.hpp"
#include "compiler/spirv/memory.hpp"
#include "compiler/spirv/types.hpp"
#include "compiler/spirv/variables.hpp"

namespace shaderkiln::spirv {
namespace {

/// `OpCopyLogical` cannot change a bool into the uint that memory holds it as.
bool copiesLogically(const Emitter& emitter, const Type& type) {
    return emitter.hasSpirv(4) && !scalarsIn(type).has(Scalar::Bool);
}

void copyElements(Emitter& emitter, Place to, Place from) {
    ModuleBuilder& module = emitter.module;
    const Type& counterType = *numericType(Scalar::Uint);
    const Id length = lengthOf(emitter, *to.type);
    Place counter{.base = newLocal(emitter, counterType), .type = &counterType};
    store(emitter, counter, uintConstant(emitter, 0));

    const Id header = module.newId();
    const Id body = module.newId();
    const Id next = module.newId();
    const Id merge = module.newId();
    emitter.terminate(Op::Branch, {header});
    emitter.openBlock(header);
    const Id index = load(emitter, counter);
    const Id goesOn = emitter.emit(Op::INotEqual, typeOf(emitter, Scalar::Bool), {index, length});
    emitter.perform(Op::LoopMerge, {merge, next, spv::LoopControl::None});
    emitter.terminate(Op::BranchConditional, {goesOn, body, merge});

    emitter.openBlock(body);
    selectElement(emitter, to, index, std::nullopt);
    selectElement(emitter, from, index, std::nullopt);
    copyByParts(emitter, to, from);
    emitter.terminate(Op::Branch, {next});

    emitter.openBlock(next);
    const Id one = uintConstant(emitter, 1);
    store(emitter, counter, emitter.emit(Op::IAdd, typeOf(emitter, counterType), {index, one}));
    emitter.terminate(Op::Branch, {header});
    emitter.openBlock(merge);
}

}  // namespace

Id represent(Emitter& emitter, Typed value, Representation from, Representation to) {
    const Type& type = *value.type;
    if (type.isNumeric() && type.scalar() != Scalar::Bool) return value.id;
    const Id wanted = typeOf(emitter, type, to);
    if (wanted == typeOf(emitter, type, from)) return value.id;
    if (type.isNumeric()) {
        const Type& stored = *withScalar(type, Scalar::Uint);
        return to.rules.packing == Packing::None ? convert(emitter, {value.id, &stored}, type)
                                                 : convert(emitter, value, stored);
    }
    if (copiesLogically(emitter, type)) return emitter.emit(Op::CopyLogical, wanted, {value.id});
    Operands parts;
    for (uint32_t index = 0; index < partCount(type); ++index) {
        const auto within = [&](Representation outer) {
            return type.isRecord() ? outer.within(type.members()[index]) : outer;
        };
        const Type& part = partType(type, index);
        const Id extracted = emitter.emit(Op::CompositeExtract, typeOf(emitter, part, within(from)), {value.id, index});
        parts.push_back(represent(emitter, {extracted, &part}, within(from), within(to)));
    }
    return emitter.emit(Op::CompositeConstruct, wanted, parts);
}

bool needsCopyLoop(Emitter& emitter, const Place& place) {
    const Type& type = *place.type;
    if (type.isNumeric() || !containsSpecializedArray(type) || copiesLogically(emitter, type)) return false;
    const Id stored = typeOf(emitter, type, place.representation);
    return stored != typeOf(emitter, type);
}

void copyByParts(Emitter& emitter, Place to, Place from) {
    const Type& type = *to.type;
    if (!containsSpecializedArray(type)) {
        store(emitter, to, load(emitter, from));
    } else if (type.isArray()) {
        copyElements(emitter, to, from);
    } else {
        for (uint32_t index = 0; index < partCount(type); ++index) {
            Place target = to;
            Place source = from;
            selectMember(emitter, target, index);
            selectMember(emitter, source, index);
            copyByParts(emitter, target, source);
        }
    }
}

}  // namespace shaderkiln::spirv
