#include "compiler/spirv/types.hpp"

#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/decorations.hpp"
#include "compiler/spirv/expressions.hpp"
#include "compiler/spirv/heap_types.hpp"
#include "compiler/spirv/intrinsics.hpp"

namespace shaderkiln::spirv {
namespace {

void useScalar(Emitter& emitter, Scalar scalar) {
    emitter.module.require(lang::infoOf(scalar).needs);
}

Id scalarType(Emitter& emitter, Scalar scalar) {
    ModuleBuilder& module = emitter.module;
    emitter.types.scalars.add(scalar);
    if (scalar == Scalar::Bool) return module.declare(Op::TypeBool, 0, {});
    // A narrower one may only be stored, which takes another capability.
    if (bitWidth(scalar) >= 32) useScalar(emitter, scalar);
    if (isInteger(scalar)) return module.declare(Op::TypeInt, 0, {bitWidth(scalar), isSigned(scalar) ? 1U : 0U});
    const lang::ScalarInfo& info = lang::infoOf(scalar);
    if (!info.hasEncoding) return module.declare(Op::TypeFloat, 0, {bitWidth(scalar)});
    module.use(spv::OperandKind::FPEncoding, info.encoding);
    return module.declare(Op::TypeFloat, 0, {bitWidth(scalar), info.encoding});
}

Id declareNumericType(Emitter& emitter, Scalar scalar, uint32_t rows, uint32_t columns) {
    Id& id = emitter.types.numeric[numericIndex(scalar, rows, columns)];
    if (columns != 0) return id = emitter.module.declare(Op::TypeMatrix, 0, {typeOf(emitter, scalar, rows), columns});
    return id = rows == 1 ? scalarType(emitter, scalar)
                          : emitter.module.declare(Op::TypeVector, 0, {typeOf(emitter, scalar), rows});
}

Id numericTypeOf(Emitter& emitter, Scalar scalar, uint32_t rows, uint32_t columns) {
    const Id id = emitter.types.numeric[numericIndex(scalar, rows, columns)];
    return id != 0 ? id : declareNumericType(emitter, scalar, rows, columns);
}

spv::Dim dimOf(const Shape& shape) {
    if (shape.kind == TypeKind::SubpassInput) return spv::Dim::SubpassData;
    if (shape.kind == TypeKind::Attachment) return spv::Dim::TileImageDataEXT;
    switch (shape.dim) {
        case Dim::D1: return spv::Dim::Dim1D;
        case Dim::D3: return spv::Dim::Dim3D;
        case Dim::Cube: return spv::Dim::Cube;
        case Dim::Rect: return spv::Dim::Rect;
        case Dim::Buffer: return spv::Dim::Buffer;
        case Dim::None:
        case Dim::D2:
        case Dim::External:
        case Dim::Yuv: break;
    }
    return spv::Dim::Dim2D;
}

void useImage(ModuleBuilder& module, const Shape& shape) {
    const bool isStorage = shape.kind == TypeKind::Image;
    const auto require = [&](Capability sampled, Capability storage) { module.require(isStorage ? storage : sampled); };
    if (shape.dim == Dim::D1) require(Capability::Sampled1D, Capability::Image1D);
    if (shape.dim == Dim::Rect) require(Capability::SampledRect, Capability::ImageRect);
    if (shape.dim == Dim::Buffer) require(Capability::SampledBuffer, Capability::ImageBuffer);
    if (shape.dim == Dim::Cube && shape.arrayed) require(Capability::SampledCubeArray, Capability::ImageCubeArray);
    if (isStorage && shape.multisampled) module.require(Capability::StorageImageMultisample);
    if (isStorage && shape.multisampled && shape.arrayed) module.require(Capability::ImageMSArray);
    if (shape.kind == TypeKind::SubpassInput) module.require(Capability::InputAttachment);
    if (shape.kind == TypeKind::Attachment) module.require(Capability::TileImageColorReadAccessEXT);
    if (bitWidth(shape.scalar) == 64) module.require(Capability::Int64ImageEXT);
    if (shape.scalar == Scalar::Float16) module.require(Capability::Float16ImageAMD);
}

Id arrayTypeOf(Emitter& emitter, const Type& type, Representation representation) {
    const Id element = typeOf(emitter, *type.element, representation);
    const bool hasStride = representation.rules.packing != Packing::None && !type.innermost().is(TypeKind::Block);
    const auto stride = static_cast<uint32_t>(hasStride ? emitter.layouts.arrayStride(type, representation.rules) : 0);
    return stridedArrayOf(emitter, element, type.isUnsizedArray() ? 0 : lengthOf(emitter, type), stride);
}

Id longVectorTypeOf(Emitter& emitter, const Type& type, Scalar scalar) {
    emitter.module.require(type.isCoopVector() ? Capability::CooperativeVectorNV : Capability::LongVectorEXT);
    if (type.isCoopVector()) useArithmetic(emitter, type);
    const Id component = typeOf(emitter, scalar);
    const bool isPlain = !type.isCoopVector() && hasFixedPartCount(type);
    return isPlain ? emitter.module.share(Op::TypeVector, 0, {component, type.rows()})
                   : emitter.module.share(Op::TypeVectorIdEXT, 0, {component, lengthOf(emitter, type)});
}

/// Each unit has its own record for a structure that several declare. The module needs one.
const Record& canonicalRecord(Emitter& emitter, const Type& type) {
    if (!type.is(TypeKind::Struct) || !type.record->name) return *type.record;
    const auto [first, last] = emitter.types.recordsByName.equal_range(type.record->name.id());
    const auto same = std::find_if(
        first, last, [&](const auto& entry) { return sameType(*entry.second, type, TypeMatch::AcrossUnits); });
    if (same != last) return *same->second->record;
    emitter.types.recordsByName.emplace(type.record->name.id(), &type);
    return *type.record;
}

void completeReferences(Emitter& emitter);

Id recordTypeOf(Emitter& emitter, const Record& record, Representation representation) {
    if (const auto known = emitter.types.records.find({&record, representation}); known != emitter.types.records.end())
        return known->second;
    emitter.limit(record.loc, record.members.size(), 16383, "members");
    emitter.limit(record.loc, static_cast<size_t>(record.depth) + 1, 255, "levels in a structure");
    ++emitter.types.openRecords;
    Operands members;
    for (const Member& member : record.members)
        members.push_back(typeOf(emitter, *member.type, representation.within(member)));
    const Id id = emitter.module.declare(Op::TypeStruct, 0, members);
    emitter.types.records[{&record, representation}] = id;
    emitter.name(id, record.name.text());
    decorateMembers(emitter, id, record, representation);
    if (--emitter.types.openRecords == 0) completeReferences(emitter);
    return id;
}

/// A block may point to itself, so a reference is announced at once and defined when no structure is half done.
void completeReferences(Emitter& emitter) {
    ++emitter.types.openRecords;
    for (; !emitter.types.pendingReferences.empty(); emitter.types.pendingReferences.pop_front()) {
        const Record& block = *emitter.types.pendingReferences.front()->record;
        const Id pointee = recordTypeOf(emitter, block, {LayoutRules::of(block)});
        emitter.module.append(
            Section::Globals, Op::TypePointer,
            {emitter.types.references[block.name.id()], StorageClass::PhysicalStorageBuffer, pointee});
        for (const Member& member : block.members)
            useStorage(emitter, *member.type, StorageClass::PhysicalStorageBuffer, Storage::Buffer);
    }
    --emitter.types.openRecords;
}

Id referenceTypeOf(Emitter& emitter, const Type& type) {
    Id& id = emitter.types.references[type.record->name.id()];
    if (id != 0) return id;
    id = emitter.module.newId();
    emitter.module.append(Section::Globals, Op::TypeForwardPointer, {id, StorageClass::PhysicalStorageBuffer});
    emitter.types.pendingReferences.push_back(&type);
    if (emitter.types.openRecords == 0) completeReferences(emitter);
    return id;
}

Id parameterizedTypeOf(Emitter& emitter, Op op, Operands operands, const Type& type) {
    for (const Expr* parameter : type.parameters) operands.push_back(constantValueOf(emitter, *parameter));
    return emitter.module.share(op, 0, operands);
}

Id coopMatrixTypeOf(Emitter& emitter, const Type& type) {
    useArithmetic(emitter, *numericType(type.scalar()));
    for (const Capability capability : lang::infoOf(type.scalar()).inMatrices) emitter.module.require(capability);
    return parameterizedTypeOf(emitter,
                               type.isVendorMatrix() ? Op::TypeCooperativeMatrixNV : Op::TypeCooperativeMatrixKHR,
                               {typeOf(emitter, type.scalar())}, type);
}

}  // namespace

Id typeOf(Emitter& emitter, Scalar scalar, uint32_t rows) {
    return numericTypeOf(emitter, scalar, rows, 0);
}

Id imageTypeOf(Emitter& emitter, Shape shape, Representation representation) {
    const spv::ImageFormat format = representation.format;
    useImage(emitter.module, shape);
    emitter.module.use(spv::OperandKind::ImageFormat, format);

    const bool isSampled = shape.kind == TypeKind::CombinedSampler || shape.kind == TypeKind::Texture;
    const auto bit = [](bool value) { return value ? 1U : 0U; };
    return emitter.module.share(
        Op::TypeImage, 0,
        {typeOf(emitter, shape.scalar), dimOf(shape), bit(shape.shadow || representation.holdsDepth),
         bit(shape.arrayed), bit(shape.multisampled), isSampled ? 1U : 2U, format});
}

namespace {

Id otherTypeOf(Emitter& emitter, const Type& type, Representation representation) {
    ModuleBuilder& module = emitter.module;
    const bool isLaidOut = representation.rules.packing != Packing::None;
    switch (type.shape.kind) {
        case TypeKind::Array: return arrayTypeOf(emitter, type, representation);
        case TypeKind::Struct:
            return recordTypeOf(
                emitter, canonicalRecord(emitter, type),
                {.rules = isLaidOut ? representation.rules : LayoutRules(), .isInvariant = representation.isInvariant});
        case TypeKind::Block: return recordTypeOf(emitter, *type.record, {LayoutRules::of(*type.record)});
        case TypeKind::Reference: return referenceTypeOf(emitter, type);
        case TypeKind::CombinedSampler:
            // From SPIR-V 1.6 on, a buffer cannot be combined with a sampler.
            if (type.shape.dim == Dim::Buffer && emitter.hasSpirv(6)) return imageTypeOf(emitter, type.shape);
            return module.share(Op::TypeSampledImage, 0, {imageTypeOf(emitter, type.shape)});
        case TypeKind::Texture:
        case TypeKind::Image:
        case TypeKind::SubpassInput:
        case TypeKind::Attachment: return imageTypeOf(emitter, type.shape, representation);
        case TypeKind::Sampler: return module.share(Op::TypeSampler, 0, {});
        case TypeKind::AtomicCounter: return typeOf(emitter, Scalar::Uint);
        case TypeKind::AccelerationStructure:
            if (!rayStages.has(emitter.stage())) module.require(Capability::RayQueryKHR);
            return module.share(Op::TypeAccelerationStructureKHR, 0, {});
        case TypeKind::RayQuery: return module.share(Op::TypeRayQueryKHR, 0, {});
        case TypeKind::HitObject: return module.share(Op::TypeHitObjectEXT, 0, {});
        case TypeKind::HitObjectNV: return module.share(Op::TypeHitObjectNV, 0, {});
        case TypeKind::Tensor:
            useArithmetic(emitter, *numericType(type.scalar()));
            return parameterizedTypeOf(emitter, Op::TypeTensorARM, {typeOf(emitter, type.scalar())}, type);
        case TypeKind::BufferType: return descriptorTypeOf(emitter, type, spv::ImageFormat::Unknown);
        case TypeKind::CoopMatrix: return coopMatrixTypeOf(emitter, type);
        case TypeKind::TensorLayout: return parameterizedTypeOf(emitter, Op::TypeTensorLayoutNV, {}, type);
        case TypeKind::TensorView: return parameterizedTypeOf(emitter, Op::TypeTensorViewNV, {}, type);
        case TypeKind::SpirvType: return spellOutType(emitter, *type.intrinsic);
        case TypeKind::Numeric:
        case TypeKind::Void:
        case TypeKind::Error:
        case TypeKind::String:
        case TypeKind::Subroutine:
        case TypeKind::Function:
        case TypeKind::Any: break;
    }
    SHADERKILN_CHECK(type.isVoid());
    return module.share(Op::TypeVoid, 0, {});
}

}  // namespace

Id typeOf(Emitter& emitter, const Type& type, Representation representation) {
    if (!type.isNumeric()) return otherTypeOf(emitter, type, representation);
    // A bool has no size, so memory holds it as a uint.
    const bool isLaidOut = representation.rules.packing != Packing::None;
    const Scalar scalar = isLaidOut && type.scalar() == Scalar::Bool ? Scalar::Uint : type.scalar();
    return type.isLongVector() ? longVectorTypeOf(emitter, type, scalar)
                               : numericTypeOf(emitter, scalar, type.rows(), type.columns());
}

Id lengthOf(Emitter& emitter, const Type& array) {
    const Expr* specialized = array.size->specialized;
    return specialized ? constantValueOf(emitter, *specialized) : uintConstant(emitter, array.size->length);
}

Id stridedArrayOf(Emitter& emitter, Id element, Id length, uint32_t stride) {
    const Id firstNew = emitter.module.nextId();
    const Id id = length == 0 ? emitter.module.share(Op::TypeRuntimeArray, 0, {element}, stride)
                              : emitter.module.share(Op::TypeArray, 0, {element, length}, stride);
    if (id >= firstNew && stride != 0) emitter.module.decorate(id, Decoration::ArrayStride, {stride});
    return id;
}

Id pointerTo(Emitter& emitter, StorageClass storage, Id pointee) {
    return emitter.module.share(Op::TypePointer, 0, {storage, pointee});
}

Id untypedPointer(Emitter& emitter, StorageClass storage) {
    return emitter.module.share(Op::TypeUntypedPointerKHR, 0, {storage});
}

Id pairOf(Emitter& emitter, Id first, Id second) {
    return emitter.module.share(Op::TypeStruct, 0, {first, second});
}

void useArithmeticOfParts(Emitter& emitter, const Type& type) {
    for (const Scalar scalar : scalarsIn(type) & (eightBitScalars | sixteenBitScalars)) useScalar(emitter, scalar);
}

void useStorage(Emitter& emitter, const Type& type, StorageClass storage, Storage declared) {
    const auto require = [&](Capability for8Bits, Capability for16Bits) {
        // The capability of an 8-bit float permits it in any storage.
        if (scalarsIn(type).hasAny(eightBitScalars & integerScalars)) emitter.module.require(for8Bits);
        if (scalarsIn(type).hasAny(sixteenBitScalars)) emitter.module.require(for16Bits);
    };
    using enum Capability;
    switch (storage) {
        case StorageClass::Input:
        case StorageClass::Output: require(Int8, StorageInputOutput16); break;
        case StorageClass::PushConstant: require(StoragePushConstant8, StoragePushConstant16); break;
        case StorageClass::Uniform:
            require(UniformAndStorageBuffer8BitAccess,
                    declared == Storage::Buffer ? StorageBuffer16BitAccess : UniformAndStorageBuffer16BitAccess);
            break;
        case StorageClass::StorageBuffer:
        case StorageClass::PhysicalStorageBuffer: require(StorageBuffer8BitAccess, StorageBuffer16BitAccess); break;
        default:
            if (storage == StorageClass::Workgroup && type.innermost().is(TypeKind::Block)) {
                require(WorkgroupMemoryExplicitLayout8BitAccessKHR, WorkgroupMemoryExplicitLayout16BitAccessKHR);
            } else {
                useArithmetic(emitter, type);
            }
    }
}

void finishTypes(Emitter& emitter) {
    using enum Capability;
    const auto hasAny = [&](std::initializer_list<Capability> options) {
        return std::ranges::any_of(options, [&](Capability option) { return emitter.module.has(option); });
    };
    const bool stores8 = hasAny({StoragePushConstant8, UniformAndStorageBuffer8BitAccess, StorageBuffer8BitAccess});
    const bool stores16 = hasAny(
        {StorageInputOutput16, StoragePushConstant16, UniformAndStorageBuffer16BitAccess, StorageBuffer16BitAccess});
    const ScalarSet covered = (stores8 ? eightBitScalars : ScalarSet()) | (stores16 ? sixteenBitScalars : ScalarSet());
    for (const Scalar scalar : emitter.types.scalars - covered) useScalar(emitter, scalar);
    SHADERKILN_CHECK(emitter.types.openRecords == 0 && emitter.types.pendingReferences.empty());
}

}  // namespace shaderkiln::spirv
