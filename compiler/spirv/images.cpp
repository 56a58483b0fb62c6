#include "compiler/spirv/images.hpp"

#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/conversions.hpp"
#include "compiler/spirv/expressions.hpp"
#include "compiler/spirv/memory.hpp"
#include "compiler/spirv/types.hpp"

namespace shaderkiln::spirv {
namespace {

namespace bits = spv::ImageOperands;

/// One call of a texture or image function. The roles in its definition say which argument is what.
class ImageCall {
public:
    ImageCall(Emitter& emitter, const Expr& call);

    Id emit();

private:
    void evaluateArguments();
    Id argument(Role role) const;
    Id sampledImage();
    Id plainImage();
    Id mark(Id id);
    void addMemoryOperands();
    Operands withOperands(Operands fixed);
    Id read(Op op, Op sparseOp, const Operands& fixed);
    Id sample();
    Id gather();
    Id footprint();
    Id fetchFragment();
    Id query(Op op, const Operands& operands) { return emitter_.emit(op, typeOf(emitter_, *call_.type), operands); }
    Id querySize();
    Id accessStorage();
    Hook hook() const { return call_.overload().lowering->hook; }

    Emitter& emitter_;
    const Expr& call_;
    const Expr* image_;
    Shape shape_;
    Operands imageParts_;  ///< The image, or a texture and a sampler that are yet to be combined.
    Representation representation_;
    Operands values_;
    std::optional<Place> texel_;             ///< Where a sparse function puts what it reads.
    std::map<uint32_t, Operands> operands_;  ///< By bit, which is the order that SPIR-V wants.
};

ImageCall::ImageCall(Emitter& emitter, const Expr& call)
    : emitter_(emitter), call_(call), image_(&withoutNonUniform(call.operand())), shape_(image_->type->shape) {}

void ImageCall::evaluateArguments() {
    std::vector<Place> parts = placesOfImage(emitter_, call_.operand());
    if (parts.empty()) imageParts_.push_back(valueOf(emitter_, *image_));
    values_ = {0U};
    for (size_t index = 1; index < call_.operands.size(); ++index) {
        const Role role = call_.overload().parameters[index].role;
        const Expr& given = call_.operand(index);
        if (role == Role::Texel) texel_ = placeOf(emitter_, given);
        const Id value = values_.push_back(role == Role::Texel ? 0 : valueOf(emitter_, given)).value;
        switch (role) {
            case Role::Bias: operands_[bits::Bias] = {value}; break;
            case Role::Lod: operands_[bits::Lod] = {value}; break;
            case Role::Gradient: operands_[bits::Grad].push_back(value); break;
            case Role::Offset:
                operands_[given.isConstantOrSpecialized() ? bits::ConstOffset : bits::Offset] = {value};
                break;
            case Role::Offsets: operands_[bits::ConstOffsets] = {value}; break;
            case Role::Sample: operands_[bits::Sample] = {value}; break;
            case Role::LodClamp: operands_[bits::MinLod] = {value}; break;
            default: break;
        }
    }
    emitter_.locate(call_.loc);
    // SPIR-V §2.16.1: an image or sampler is used in the block that loads it, and the other arguments may have
    // branched.
    for (Place& part : parts) imageParts_.push_back(load(emitter_, part));
    if (parts.size() == 1) representation_ = parts[0].representation;
}

Id ImageCall::argument(Role role) const {
    const Expr* wanted = call_.argument(role);
    return wanted
               ? values_[static_cast<size_t>(std::ranges::find(call_.operands, wanted) - call_.operands.begin())].value
               : 0;
}

Id ImageCall::mark(Id id) {
    if (call_.operand().isNonUniform) emitter_.markNonUniform(id);
    emitter_.markPrecision(id, image_->precision);
    return id;
}

Id ImageCall::sampledImage() {
    if (imageParts_.size() == 1) return imageParts_[0].value;
    return mark(emitter_.emit(Op::SampledImage, typeOf(emitter_, *image_->type), imageParts_));
}

Id ImageCall::plainImage() {
    const Id type = imageTypeOf(emitter_, shape_, representation_);
    if (typeOf(emitter_, *image_->type, representation_) == type) return imageParts_[0].value;
    return mark(emitter_.emit(Op::Image, type, {sampledImage()}));
}

void ImageCall::addMemoryOperands() {
    const bool writes = hook() == Hook::ImageStore;
    const FlagSet flags = flagsAlong(*image_);
    if (flags.has(Flag::Nontemporal) && emitter_.hasSpirv(6)) operands_[bits::Nontemporal] = {};
    if (!emitter_.usesVulkanMemoryModel()) return;
    const Id scope = coherenceScope(emitter_, flags);
    if (scope != 0) operands_[writes ? bits::MakeTexelAvailable : bits::MakeTexelVisible] = {scope};
    if (scope != 0 || flags.has(Flag::NonPrivate)) operands_[bits::NonPrivateTexel] = {};
    if (flags.has(Flag::Volatile)) operands_[bits::VolatileTexel] = {};
}

Operands ImageCall::withOperands(Operands fixed) {
    if (emitter_.hasSpirv(4) && isInteger(shape_.scalar) && bitWidth(shape_.scalar) == 32)
        operands_[isSigned(shape_.scalar) ? bits::SignExtend : bits::ZeroExtend] = {};
    if (operands_.empty()) return fixed;
    const size_t mask = fixed.size();
    fixed.push_back(0U);
    for (const auto& [bit, values] : operands_) {
        emitter_.module.use(spv::OperandKind::ImageOperands, bit);
        fixed[mask].value |= bit;
        fixed = concatenate(fixed, values);
    }
    return fixed;
}

Id ImageCall::read(Op op, Op sparseOp, const Operands& fixed) {
    const Id resultType = typeOf(emitter_, *call_.type);
    if (!texel_) return emitter_.emit(op, resultType, withOperands(fixed));
    const Expr& target = *call_.argument(Role::Texel);
    const Type& texel = *withScalar(*target.type, shape_.scalar);
    const Operands operands = withOperands(fixed);
    const Id pair = emitter_.emit(sparseOp, pairOf(emitter_, resultType, typeOf(emitter_, texel)), operands);
    const Id value = emitter_.emit(Op::CompositeExtract, typeOf(emitter_, texel), {pair, 1U});
    store(emitter_, *texel_, convert(emitter_, {value, &texel}, *target.type));
    return emitter_.emit(Op::CompositeExtract, resultType, {pair, 0U});
}

Id ImageCall::gather() {
    if (shape_.shadow)
        return read(Op::ImageDrefGather, Op::ImageSparseDrefGather,
                    {sampledImage(), values_[1], argument(Role::Compare)});
    Operands operands = {sampledImage(), values_[1],
                         argument(Role::Component) != 0 ? argument(Role::Component) : intConstant(emitter_, 0)};
    if (hook() == Hook::Gather) return read(Op::ImageGather, Op::ImageSparseGather, operands);
    operands.push_back(intConstant(emitter_, call_.overload().lowering->operands[0].value));
    return read(Op::ImageGatherQCOM, Op::Nop, operands);
}

Id ImageCall::sample() {
    const bool projective = hook() == Hook::SampleProjective;
    Typed coordinate{values_[1].value, call_.operand(1).type};
    const uint32_t given = coordinate.type->rows();
    Id reference = argument(Role::Compare);
    if (shape_.shadow && reference == 0) reference = partOf(emitter_, coordinate, projective ? 2 : given - 1);
    // GLSL has the divisor last; SPIR-V wants it right after the coordinates.
    if (const auto needed = static_cast<uint8_t>(shape_.dimensions() + 1); projective && given > needed) {
        Swizzle swizzle{{0, 1, 2, 3}, needed};
        swizzle.components[needed - 1U] = static_cast<uint8_t>(given - 1);
        coordinate.id = swizzled(emitter_, coordinate, swizzle);
    }

    if (!emitter_.shader.hasDerivatives() && !operands_.contains(bits::Lod) && !operands_.contains(bits::Grad)) {
        // A rectangle has no levels to choose from.
        const bool isRect = shape_.dim == Dim::Rect;
        const uint32_t count = isRect ? 2 : 1;
        operands_[isRect ? bits::Grad : bits::Lod] =
            Operands(count, uniformConstant(emitter_, *numericType(Scalar::Float, count), 0));
    }
    // The eight instructions of each family differ by these three bits.
    const bool isExplicit = operands_.contains(bits::Lod) || operands_.contains(bits::Grad);
    const size_t variant = (isExplicit ? 1U : 0U) | (shape_.shadow ? 2U : 0U) | (projective ? 4U : 0U);
    Operands fixed = {sampledImage(), coordinate.id};
    if (shape_.shadow) fixed.push_back(reference);
    return read(static_cast<Op>(indexOf(Op::ImageSampleImplicitLod) + variant),
                static_cast<Op>(indexOf(Op::ImageSparseSampleImplicitLod) + variant), fixed);
}

Id ImageCall::footprint() {
    const Type& record = *texel_->type;
    Operands types = {typeOf(emitter_, Scalar::Bool)};
    for (const Member& member : record.members()) types.push_back(typeOf(emitter_, *member.type));
    const Id type = emitter_.module.share(Op::TypeStruct, 0, types);
    const Operands fixed = {sampledImage(), values_[1], argument(Role::Granularity), argument(Role::Coarse)};
    const Id result = emitter_.emit(Op::ImageSampleFootprintNV, type, withOperands(fixed));
    Operands members;
    for (uint32_t index = 1; index < types.size(); ++index)
        members.push_back(emitter_.emit(Op::CompositeExtract, types[index].value, {result, index}));
    store(emitter_, *texel_, emitter_.emit(Op::CompositeConstruct, typeOf(emitter_, record), members));
    return emitter_.emit(Op::CompositeExtract, types[0].value, {result, 0U});
}

Id ImageCall::fetchFragment() {
    Operands operands = {plainImage()};
    if (shape_.kind == TypeKind::SubpassInput)
        operands.push_back(uniformConstant(emitter_, *numericType(Scalar::Int, 2), 0));
    operands.append(Operands{values_.begin() + 1, values_.end()});
    return emitter_.emit(static_cast<Op>(call_.overload().opcode), typeOf(emitter_, *call_.type), operands);
}

Id ImageCall::querySize() {
    const Id type = typeOf(emitter_, *call_.type);
    const Id lod = argument(Role::Lod);
    return lod != 0 ? emitter_.emit(Op::ImageQuerySizeLod, type, {plainImage(), lod})
                    : emitter_.emit(Op::ImageQuerySize, type, {plainImage()});
}

Id ImageCall::accessStorage() {
    const bool writes = hook() == Hook::ImageStore;
    if (representation_.format == spv::ImageFormat::Unknown) {
        emitter_.module.require(writes ? Capability::StorageImageWriteWithoutFormat
                                       : Capability::StorageImageReadWithoutFormat);
    }
    if (!writes) return read(Op::ImageRead, Op::ImageSparseRead, {plainImage(), values_[1]});
    emitter_.perform(Op::ImageWrite, withOperands({plainImage(), values_[1], argument(Role::Value)}));
    return 0;
}

Id ImageCall::emit() {
    evaluateArguments();
    addMemoryOperands();
    switch (hook()) {
        case Hook::Sample:
        case Hook::SampleProjective: return sample();
        case Hook::Fetch: return read(Op::ImageFetch, Op::ImageSparseFetch, {plainImage(), values_[1]});
        case Hook::Gather:
        case Hook::GatherPattern: return gather();
        case Hook::Footprint: return footprint();
        case Hook::FragmentFetch: return fetchFragment();
        case Hook::QuerySize: return querySize();
        case Hook::Query: return query(static_cast<Op>(call_.overload().opcode), {plainImage()});
        case Hook::QueryLod: return query(Op::ImageQueryLod, {sampledImage(), values_[1]});
        case Hook::SubpassLoad:
            return read(Op::ImageRead, Op::Nop,
                        {plainImage(), uniformConstant(emitter_, *numericType(Scalar::Int, 2), 0)});
        default: return accessStorage();
    }
}

}  // namespace

std::vector<Place> placesOfImage(Emitter& emitter, const Expr& argument) {
    const Expr* image = &withoutNonUniform(argument);
    if (image->is(ExprKind::Call)) return {};
    if (!image->is(ExprKind::Construct)) return {placeOf(emitter, argument)};
    if (argument.isNonUniform) useNonUniformIndexing(emitter, image->operand());
    return {placeOf(emitter, image->operand()), placeOf(emitter, image->operand(1))};
}

Id callImageFunction(Emitter& emitter, const Expr& call) {
    return ImageCall(emitter, call).emit();
}

}  // namespace shaderkiln::spirv
