#include "compiler/sema/calls/tensor_calls.hpp"

#include "compiler/sema/calls/open_call.hpp"
#include "compiler/sema/core/conversions.hpp"
#include "compiler/sema/types/cooperative_types.hpp"

namespace shaderkiln {
namespace {

class TensorCall : OpenCall {
public:
    using OpenCall::OpenCall;

    void check();

private:
    /// Nothing where it is specialized: the application then has to make the call agree with it.
    std::optional<uint64_t> rank() const { return knownParameter(typeOf(0), 0); }
    void access();
    void operands();
};

void TensorCall::access() {
    const Scalar element = typeOf(0).scalar();
    const Type& coordinates = typeOf(1);
    const bool isList =
        coordinates.isArray() && !coordinates.isUnsizedArray() && coordinates.element->isScalar(Scalar::Uint);
    expect(isList && (!rank() || coordinates.length() == rank()),
           rank() ? formatText("an array of {} uint coordinates", *rank()) : "an array of uint coordinates");

    const bool writes = hook() == Hook::TensorWrite;
    if (Expr* converted =
            writes && typeOf(2).isScalar() ? tryConvert(checker_, call_.operands[2], *numericType(element)) : nullptr)
        call_.operands[2] = converted;
    const Type& data = typeOf(2);
    expect((data.isArray() && !data.isUnsizedArray() ? *data.element : data).isScalar(element),
           formatText("{}, or a sized array of it", nameOf(element)));

    if (element == Scalar::BFloat16) checker_.require(Feature::ARM_tensors_bfloat16, loc_, "this tensor");
    if (element == Scalar::FloatE5M2) checker_.require(Feature::ARM_tensors_float_e5m2, loc_, "this tensor");
    if (element == Scalar::FloatE4M3) checker_.require(Feature::ARM_tensors_float_e4m3, loc_, "this tensor");
    if (flagsAlong(call_.operand()).has(writes ? Flag::ReadOnly : Flag::WriteOnly))
        checker_.error(loc_, writes ? Diag::NotAssignable : Diag::NotReadable, "the tensor is {}-only",
                       writes ? "read" : "write");
    if (call_.operands.size() > 3) operands();
}

void TensorCall::operands() {
    using namespace spv::TensorOperands;
    const uint32_t known = hook() == Hook::TensorRead ? NontemporalARM | OutOfBoundsValueARM : NontemporalARM;
    const Expr& mask = call_.operand(3);
    const bool isMask =
        mask.isConstant() && mask.type->isIntegerScalar() && (mask.values()[0].bits() & ~uint64_t{known}) == 0;
    if (!expect(isMask, "a constant made of those gl_TensorOperands...ARM that apply to it")) return;
    const bool hasFallback = (mask.values()[0].bits() & OutOfBoundsValueARM) != 0;
    if (!expect(call_.operands.size() == (hasFallback ? 5 : 4),
                hasFallback ? "the value for what is out of bounds" : "fewer arguments") ||
        !hasFallback)
        return;
    Expr*& fallback = call_.operands[4];
    // Converting may leave a specialization constant no constant.
    if (fallback->type->isScalar()) fallback = convertComponents(checker_, fallback, typeOf(0).scalar());
    expect(fallback->isConstantOrSpecialized() && fallback->type->isScalar(), "a constant for what is out of bounds");
}

void TensorCall::check() {
    if (!expect(typeOf(0).is(TypeKind::Tensor), "a tensor")) return;
    if (hook() != Hook::TensorSize) return access();
    const Expr& dimension = call_.operand(1);
    expect(!dimension.isConstant() || !rank() || dimension.values()[0].bits() < rank(),
           "a dimension below the tensor's rank");
}

}  // namespace

void checkTensorCall(Checker& checker, Expr& call, SourceLoc loc) {
    TensorCall(checker, call, loc).check();
}

}  // namespace shaderkiln
