#include "compiler/sema/calls/cooperative_calls.hpp"

#include <algorithm>

#include "compiler/sema/calls/open_call.hpp"
#include "compiler/sema/core/conversions.hpp"
#include "compiler/sema/types/cooperative_types.hpp"

namespace shaderkiln {
namespace {

using enum MatrixParameter;
using spv::Op;

/// One call of a function on cooperative matrices or tensor layouts.
class CooperativeCall : OpenCall {
public:
    using OpenCall::OpenCall;

    void check();

private:
    bool agree(size_t left, MatrixParameter ofLeft, size_t right, MatrixParameter ofRight) const;
    const Function* callback(size_t argument);

    void memory();
    void product();
    void update();
    void tensorTransfer();
    enum class Decoded : uint8_t { Scalar, Vector };
    void decoder(size_t argument, Decoded decoded);
    void reduction();
    void perElement();
    void transposition();
    void arrayConversion();
};

bool CooperativeCall::agree(size_t left, MatrixParameter ofLeft, size_t right, MatrixParameter ofRight) const {
    const std::optional<uint64_t> first = knownParameter(typeOf(left), indexOf(ofLeft));
    const std::optional<uint64_t> second = knownParameter(typeOf(right), indexOf(ofRight));
    return !first || !second || first == second;
}

const Function* CooperativeCall::callback(size_t argument) {
    const auto isConstant = [](const Variable* parameter) { return parameter->qualifiers.storage == Storage::Const; };
    const Expr& given = call_.operand(argument);
    const bool fits = given.is(ExprKind::FunctionName) && std::ranges::all_of(given.function()->parameters, isConstant);
    return expect(fits, "the name of a function whose parameters are all 'const in'") ? given.function() : nullptr;
}

void CooperativeCall::memory() {
    const bool writes = hook() == Hook::CoopMatStore || hook() == Hook::TensorStore;
    const bool anyElement = hook() == Hook::TensorLoad || hook() == Hook::TensorStore;
    const Type& array = typeOf(1);
    const Storage storage = storageOf(call_.operand(1));
    const Intrinsic* spelledOut = typeOf(0).intrinsic;
    const bool isSpelledOut = spelledOut != nullptr && spelledOut->number == indexOf(Op::TypeCooperativeMatrixKHR);
    const bool isVendorForm = is(Op::CooperativeMatrixLoadNV) || is(Op::CooperativeMatrixStoreNV);
    expect((typeOf(0).is(TypeKind::CoopMatrix) && typeOf(0).isVendorMatrix() == isVendorForm) || isSpelledOut,
           "a cooperative matrix");
    checker_.shader.needsVulkanMemoryModel = true;
    if (expect(array.isArray() && (storage == Storage::Buffer || storage == Storage::Shared),
               "a buffer or shared array")) {
        expect(anyElement || array.element->isScalarOrVector(), "an array of scalars or vectors");
        if (writes && flagsAlong(call_.operand(1)).has(Flag::ReadOnly)) {
            checker_.lapse(loc_, Diag::NotAssignable, "a matrix cannot be stored to a read-only array");
        }
    }
}

void CooperativeCall::product() {
    call_.type = &typeOf(2);
    const bool hasMatrices =
        is(Op::CooperativeMatrixMulAddNV)
            ? typeOf(0).isVendorMatrix() && typeOf(1).isVendorMatrix() && typeOf(2).isVendorMatrix()
            : mayHaveUse(typeOf(0), MatrixUse::A) && mayHaveUse(typeOf(1), MatrixUse::B) &&
                  mayHaveUse(typeOf(2), MatrixUse::Accumulator);
    if (!expect(hasMatrices, "matrices for use as A, B and accumulator")) return;
    expect(agree(0, Rows, 2, Rows) && agree(0, Columns, 1, Rows) && agree(1, Columns, 2, Columns),
           "the sizes MxK, KxN and MxN");
    expect(agree(0, Scope, 1, Scope) && agree(0, Scope, 2, Scope), "matrices of one scope");
    expect(call_.operands.size() == 3 || call_.operand(3).isConstant(), "matrix operands that are not specialized");
}

void CooperativeCall::update() {
    const lang::Overload& function = call_.overload();
    const bool ofView = function.is(Op::TensorViewSetDimensionNV) || function.is(Op::TensorViewSetStrideNV) ||
                        function.is(Op::TensorViewSetClipNV);
    call_.type = &typeOf(0);
    if (!expect(typeOf(0).is(ofView ? TypeKind::TensorView : TypeKind::TensorLayout),
                ofView ? "a tensor view" : "a tensor layout"))
        return;
    const uint64_t dimensions = knownParameter(typeOf(0), 0).value_or(0);
    const uint64_t count = function.is(Op::TensorLayoutSetClampValueNV) ? 1
                           : function.is(Op::TensorViewSetClipNV)       ? 4
                           : function.is(Op::TensorLayoutSliceNV)       ? 2 * dimensions
                                                                        : dimensions;
    expect(call_.operands.size() == 1 + count, formatText("{} numbers after its first argument", count));
    for (Expr*& number : call_.operands.subspan(1)) {
        number =
            convertOrReport(checker_, useValue(checker_, number), *numericType(Scalar::Uint), loc_, "the argument");
    }
}

void CooperativeCall::decoder(size_t argument, Decoded decoded) {
    const bool givesVector = decoded == Decoded::Vector;
    const Function* function = callback(argument);
    if (!function) return;
    const auto isCoordinates = [&](const Variable* parameter) {
        const Type& type = *parameter->type;
        return type.isArray() && type.element->isScalar(Scalar::Uint) && type.length() == knownParameter(typeOf(3), 0);
    };
    const std::span<Variable*> parameters = function->parameters;
    expect(parameters.size() == 3 && parameters[0]->type->is(TypeKind::Reference) &&
               std::ranges::all_of(parameters.subspan(1), isCoordinates),
           "a decoder that takes a reference, and two arrays of uint with an element for each dimension");
    const Type& result = *function->returnType;
    expect(result.scalar() == typeOf(0).scalar() &&
               (givesVector ? result.isVector() && result.rows() != 3 : result.isScalar()),
           givesVector ? "a second decoder that returns 2 or 4 of the matrix's components"
                       : "a decoder that returns one of the matrix's components");
}

// After the layout come, each optional: a view, a decoder, and a decoder of vectors.
void CooperativeCall::tensorTransfer() {
    const bool writes = hook() == Hook::TensorStore;
    memory();
    if (!expect(typeOf(3).is(TypeKind::TensorLayout), "a tensor layout")) return;
    size_t next = 4;
    const auto hasMore = [&] { return next < call_.operands.size(); };
    if (hasMore() && typeOf(next).is(TypeKind::TensorView)) ++next;
    if (hasMore() && !writes) decoder(next++, Decoded::Scalar);
    if (hasMore() && !writes) {
        checker_.require(Feature::NV_cooperative_matrix_decode_vector, loc_, "a second decoder");
        decoder(next++, Decoded::Vector);
    }
    expect(!hasMore(), "fewer arguments");
}

void CooperativeCall::reduction() {
    const Scalar scalar = typeOf(1).scalar();
    if (!expect(mayHaveUse(typeOf(0), MatrixUse::Accumulator) && mayHaveUse(typeOf(1), MatrixUse::Accumulator) &&
                    isFloating(scalar) && typeOf(0).scalar() == scalar,
                "two accumulators with the same floating-point components")) {
        return;
    }
    enum Mask : uint8_t { OfRows = 1, OfColumns = 2, OfSquares = 4 };
    const uint64_t mask = call_.operand(2).isConstant() ? call_.operand(2).values()[0].bits() : 0;
    expect(mask >= OfRows && mask <= OfSquares, "one of the constants gl_CooperativeMatrixReduce...NV");
    expect((mask != OfRows || agree(0, Rows, 1, Rows)) && (mask != OfColumns || agree(0, Columns, 1, Columns)),
           "a result with a row or column for each that is reduced");
    if (const Function* combine = callback(3)) {
        const auto isComponent = [&](const Variable* parameter) { return parameter->type->isScalar(scalar); };
        expect(combine->parameters.size() == 2 && std::ranges::all_of(combine->parameters, isComponent) &&
                   combine->returnType->isScalar(scalar),
               "a function that combines two of the matrix's components into one");
    }
}

void CooperativeCall::perElement() {
    const Type& matrix = typeOf(1);
    if (!expect(matrix.is(TypeKind::CoopMatrix) && sameType(typeOf(0), matrix), "two matrices of one type")) return;
    const Function* function = callback(2);
    if (!function) return;
    // Both lists have three leading entries, so the further ones line up.
    const std::span<Variable*> parameters = function->parameters;
    if (!expect(parameters.size() == call_.operands.size() && parameters[0]->type->isScalar(Scalar::Uint) &&
                    parameters[1]->type->isScalar(Scalar::Uint) && parameters[2]->type->isScalar(matrix.scalar()) &&
                    function->returnType->isScalar(matrix.scalar()),
                "a function from a row, a column, a component and the further arguments to a component")) {
        return;
    }
    for (size_t index = 3; index < parameters.size(); ++index) {
        Expr*& argument = call_.operands[index];
        const Type& wanted = *parameters[index]->type;
        const bool isElementwise = argument->type->is(TypeKind::CoopMatrix) && wanted.isScalar(matrix.scalar());
        argument = convertOrReport(checker_, useValue(checker_, argument), isElementwise ? matrix : wanted, loc_,
                                   "the argument");
    }
}

void CooperativeCall::transposition() {
    expect(mayHaveUse(typeOf(0), MatrixUse::B) && mayHaveUse(typeOf(1), MatrixUse::Accumulator) &&
               typeOf(0).scalar() == typeOf(1).scalar() && agree(0, Scope, 1, Scope) && agree(0, Rows, 1, Columns) &&
               agree(0, Columns, 1, Rows),
           "a result for use as B, and an accumulator with the same components and the transposed size");
}

// GL_QCOM_cooperative_matrix_conversion
void CooperativeCall::arrayConversion() {
    const Type& from = typeOf(0);
    const Type& to = *call_.operands.back()->type;
    const auto isRow = [](const Type& type) {
        return type.isArray() && !type.isUnsizedArray() && type.element->isScalar() && isNumber(type.element->scalar());
    };
    const auto isMatrix = [](const Type& type) { return type.is(TypeKind::CoopMatrix) && !type.isVendorMatrix(); };
    if (is(Op::CompositeConstructCoopMatQCOM) || is(Op::CompositeExtractCoopMatQCOM)) {
        const Type& row = is(Op::CompositeConstructCoopMatQCOM) ? from : to;
        const Type& matrix = is(Op::CompositeConstructCoopMatQCOM) ? to : from;
        const bool suits = isRow(row) && isMatrix(matrix) &&
                           (row.element->isScalar(matrix.scalar()) || row.element->isScalar(Scalar::Uint));
        if (!expect(suits, "a cooperative matrix, and an array of its components or of uint")) return;
        // SPV_QCOM_cooperative_matrix_conversion: an invocation holds 256 bits of a factor.
        const bool isLeft = knownParameter(matrix, indexOf(Use)) == indexOf(MatrixUse::A);
        const bool isRight = knownParameter(matrix, indexOf(Use)) == indexOf(MatrixUse::B);
        const std::optional<uint64_t> depth = knownParameter(matrix, indexOf(isLeft ? Columns : Rows));
        if ((isLeft || isRight) && depth)
            expect(*depth * bitWidth(matrix.scalar()) == 256, "a factor whose inner dimension has 256 bits");
        return;
    }
    if (!expect(isRow(from) && isRow(to), "two sized arrays of numbers")) return;
    const auto bitsOf = [](const Type& array) { return uint64_t{array.length()} * bitWidth(array.element->scalar()); };
    const bool isKnown = hasFixedPartCount(from) && hasFixedPartCount(to);
    if (is(Op::BitCastArrayQCOM)) {
        expect(!isKnown || bitsOf(from) == bitsOf(to), "arrays of the same size in bytes");
    } else {
        expect(sameType(*from.element, *to.element) && (!isKnown || to.length() <= from.length()),
               "a result with the array's components, and no more of them");
    }
}

void CooperativeCall::check() {
    switch (hook()) {
        case Hook::CoopMatLoad:
        case Hook::CoopMatStore: memory(); break;
        case Hook::TensorLoad:
        case Hook::TensorStore: tensorTransfer(); break;
        case Hook::CoopMatMulAdd: product(); break;
        case Hook::CoopMatReduce: reduction(); break;
        case Hook::CoopMatPerElement: perElement(); break;
        case Hook::CoopMatTranspose: transposition(); break;
        case Hook::CoopMatCoordinate:
            expect(typeOf(0).is(TypeKind::CoopMatrix) && !typeOf(0).isVendorMatrix(), "a cooperative matrix");
            break;
        case Hook::TensorUpdate: update(); break;
        case Hook::ArrayConversion: arrayConversion(); break;
        default:
            call_.type =
                checkTensorType(checker_, call_.type->shape.kind, {call_.operands.begin(), call_.operands.end()}, loc_);
    }
}

}  // namespace

void checkCooperativeCall(Checker& checker, Expr& call, SourceLoc loc) {
    CooperativeCall(checker, call, loc).check();
}

}  // namespace shaderkiln
