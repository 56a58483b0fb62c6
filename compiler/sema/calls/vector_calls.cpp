#include "compiler/sema/calls/vector_calls.hpp"

#include "compiler/sema/calls/open_call.hpp"

namespace shaderkiln {
namespace {

class CoopVectorCall : OpenCall {
public:
    using OpenCall::OpenCall;

    void check();

private:
    void memory(const Expr& array);
    void product();
};

void CoopVectorCall::memory(const Expr& array) {
    const Storage storage = storageOf(array);
    const bool mayBeShared = hook() == Hook::CoopVecTransfer;
    const bool suitsStorage = storage == Storage::Buffer || (mayBeShared && storage == Storage::Shared);
    const bool suitsType = array.type->isArray() && array.type->element->isScalarOrVector();
    if (!expect(suitsStorage && suitsType, mayBeShared ? "a buffer or shared array of scalars or vectors"
                                                       : "a buffer array of scalars or vectors"))
        return;
    const bool writes = hook() == Hook::CoopVecAccumulate || is(spv::Op::CooperativeVectorStoreNV);
    if (writes && flagsAlong(array).has(Flag::ReadOnly))
        checker_.lapse(loc_, Diag::NotAssignable, "a vector cannot be stored to a read-only array");
}

void CoopVectorCall::product() {
    // The arguments end with M, K, the layout, whether to transpose, and the stride.
    const Expr& rows = *call_.operands.last(5)[0];
    const Type& result = typeOf(0);
    const bool isKnown = rows.isConstant() && result.isCoopVector() && hasFixedPartCount(result);
    expect(!isKnown || rows.values()[0].bits() == result.rows(), "a result with M components");
}

void CoopVectorCall::check() {
    checker_.shader.needsVulkanMemoryModel = true;
    for (size_t index = 0; index < call_.operands.size(); ++index) {
        const lang::Parameter& parameter = call_.overload().parameters[index];
        if (parameter.direction == Direction::Ref) {
            memory(call_.operand(index));
        } else if (parameter.shape->kind == TypeKind::Any) {
            expect(typeOf(index).isCoopVector(), formatText("a cooperative vector as argument {}", index + 1));
        }
    }
    if (hook() == Hook::CoopVecProduct) product();
}

}  // namespace

void checkLongVectorPacking(Checker& checker, Expr& call, SourceLoc loc) {
    const auto bitsIn = [](const Type& type) { return type.rows() * bitWidth(type.scalar()); };
    const Type& given = *call.operand().type;
    if (call.overload().lowering->hook == Hook::UnpackLongVector) {
        const Scalar format = call.type->scalar();
        call.type = longVectorType(checker.arena, {TypeKind::Numeric, format, Shape::longRows},
                                   {.length = bitsIn(given) / bitWidth(format)});
        return;
    }
    // Only the function's name tells two formats of one width apart.
    const std::string_view name = call.overload().lowering->name.view();
    const bool hasFormat =
        subByteScalars.has(given.scalar()) && name.find(traitsOf(given.scalar()).prefix) != std::string_view::npos;
    if (!given.isLongVector() || !hasFixedPartCount(given) || !hasFormat || bitsIn(given) != bitsIn(*call.type))
        checker.error(loc, Diag::Argument, "'{}' takes the vector that its name describes, not {}", name, given);
}

void checkCoopVectorCall(Checker& checker, Expr& call, SourceLoc loc) {
    CoopVectorCall(checker, call, loc).check();
}

}  // namespace shaderkiln
