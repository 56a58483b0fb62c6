#include "compiler/opt/ir/effects.hpp"

namespace shaderkiln::opt {

Effect effectOf(const lang::InstructionInfo& instruction) {
    switch (instruction.op) {
        case Op::Undef:
        case Op::Phi:
        case Op::AccessChain:
        case Op::UntypedAccessChainKHR:
        case Op::SampledImage:
        case Op::Image:
        case Op::ImageSparseTexelsResident:
        case Op::CooperativeMatrixLengthKHR:
        case Op::CreateTensorLayoutNV:
        case Op::TensorLayoutSetDimensionNV:
        case Op::TensorLayoutSetStrideNV:
        case Op::TensorLayoutSliceNV:
        case Op::TensorLayoutSetClampValueNV:
        case Op::TensorLayoutSetBlockSizeNV:
        case Op::CreateTensorViewNV:
        case Op::TensorViewSetDimensionNV:
        case Op::TensorViewSetStrideNV:
        case Op::TensorViewSetClipNV: return Effect::None;

        // By these instructions' texts in the specification, some operands give undefined behaviour, not just a value.
        case Op::UDiv:
        case Op::SDiv:
        case Op::UMod:
        case Op::SMod:
        case Op::SRem:
        case Op::ConvertFToS:
        case Op::ConvertFToU:
        case Op::VectorExtractDynamic:
        case Op::VectorInsertDynamic:
        // A descriptor need not be bound unless it is used.
        case Op::ArrayLength:
        case Op::BufferPointerEXT:
        case Op::ImageSampleExplicitLod:
        case Op::ImageSampleDrefExplicitLod:
        case Op::ImageSampleProjExplicitLod:
        case Op::ImageSampleProjDrefExplicitLod:
        case Op::ImageFetch:
        case Op::ImageQuerySize:
        case Op::ImageQuerySizeLod:
        case Op::ImageQueryLevels:
        case Op::ImageQuerySamples: return Effect::Reads;

        case Op::ImageTexelPointer:
        case Op::IsHelperInvocationEXT:
        case Op::ConvertUToAccelerationStructureKHR:
        case Op::CooperativeMatrixMulAddKHR:
        case Op::CooperativeMatrixConvertNV:
        case Op::CooperativeMatrixTransposeNV:
        case Op::RayQueryGetIntersectionTypeKHR:
        case Op::RayQueryGetRayTMinKHR:
        case Op::RayQueryGetRayFlagsKHR:
        case Op::RayQueryGetIntersectionTKHR:
        case Op::RayQueryGetIntersectionInstanceCustomIndexKHR:
        case Op::RayQueryGetIntersectionInstanceIdKHR:
        case Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR:
        case Op::RayQueryGetIntersectionGeometryIndexKHR:
        case Op::RayQueryGetIntersectionPrimitiveIndexKHR:
        case Op::RayQueryGetIntersectionBarycentricsKHR:
        case Op::RayQueryGetIntersectionFrontFaceKHR:
        case Op::RayQueryGetIntersectionObjectRayDirectionKHR:
        case Op::RayQueryGetIntersectionObjectRayOriginKHR:
        case Op::RayQueryGetWorldRayDirectionKHR:
        case Op::RayQueryGetWorldRayOriginKHR:
        case Op::RayQueryGetIntersectionObjectToWorldKHR:
        case Op::RayQueryGetIntersectionWorldToObjectKHR: return Effect::Anchored;

        case Op::Load:
        case Op::ImageRead:
        case Op::ImageSparseRead: return Effect::Watches;

        case Op::ImageWrite: return Effect::Writes;
        default: break;
    }
    switch (instruction.family) {
        case lang::InstructionFamily::Computation: return Effect::None;
        case lang::InstructionFamily::Image:
        case lang::InstructionFamily::Collective: return Effect::Anchored;
        case lang::InstructionFamily::Other: break;
    }
    return Effect::Writes;
}

Effect effectOf(spv::Std450 function) {
    using enum spv::Std450;
    const bool interpolates =
        function == InterpolateAtCentroid || function == InterpolateAtSample || function == InterpolateAtOffset;
    const bool writesThroughPointer = function == Modf || function == Frexp;
    return interpolates ? Effect::Anchored : writesThroughPointer ? Effect::Writes : Effect::None;
}

bool isCommutative(Op op) {
    switch (op) {
        case Op::IAdd:
        case Op::IMul:
        case Op::FAdd:
        case Op::FMul:
        case Op::Dot:
        case Op::BitwiseAnd:
        case Op::BitwiseOr:
        case Op::BitwiseXor:
        case Op::LogicalAnd:
        case Op::LogicalOr:
        case Op::LogicalEqual:
        case Op::LogicalNotEqual:
        case Op::IEqual:
        case Op::INotEqual:
        case Op::FOrdEqual:
        case Op::FUnordNotEqual: return true;
        default: return false;
    }
}

}  // namespace shaderkiln::opt
