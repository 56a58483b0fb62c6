#include "compiler/fold/instructions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>
#include <vector>

namespace shaderkiln {
namespace {

using spv::Op;
using spv::Std450;
using Reals = std::vector<double>;

/// One component of each argument.
struct Components {
    std::array<Value, 4> values{};
    Scalar scalar = Scalar::None;  ///< Of the first argument.
    Scalar result = Scalar::None;
};

std::optional<double> realFunction(Std450 op, double x, double y, double z) {
    switch (op) {
        case Std450::Radians: return x * std::numbers::pi / 180;
        case Std450::Degrees: return x * 180 / std::numbers::pi;
        case Std450::Sin: return std::sin(x);
        case Std450::Cos: return std::cos(x);
        case Std450::Tan: return std::tan(x);
        case Std450::Asin: return std::asin(x);
        case Std450::Acos: return std::acos(x);
        case Std450::Atan: return std::atan(x);
        case Std450::Atan2: return std::atan2(x, y);
        case Std450::Sinh: return std::sinh(x);
        case Std450::Cosh: return std::cosh(x);
        case Std450::Tanh: return std::tanh(x);
        case Std450::Asinh: return std::asinh(x);
        case Std450::Acosh: return std::acosh(x);
        case Std450::Atanh: return std::atanh(x);
        case Std450::Pow: return std::pow(x, y);
        case Std450::Exp: return std::exp(x);
        case Std450::Log: return std::log(x);
        case Std450::Exp2: return std::exp2(x);
        case Std450::Log2: return std::log2(x);
        case Std450::Sqrt: return std::sqrt(x);
        case Std450::InverseSqrt: return 1 / std::sqrt(x);
        case Std450::FAbs: return std::abs(x);
        case Std450::FSign: return x > 0 ? 1 : x < 0 ? -1 : 0;
        case Std450::Floor: return std::floor(x);
        case Std450::Ceil: return std::ceil(x);
        case Std450::Trunc: return std::trunc(x);
        // A device may round a half either way, and those that are known take the even side.
        case Std450::Round:
        case Std450::RoundEven: return std::nearbyint(x);
        case Std450::Fract: return x - std::floor(x);
        case Std450::FMin: return y < x ? y : x;
        case Std450::FMax: return x < y ? y : x;
        case Std450::FClamp: return std::min(std::max(x, y), z);
        case Std450::FMix: return x * (1 - z) + y * z;
        case Std450::Step: return y < x ? 0 : 1;
        case Std450::Fma: return x * y + z;
        case Std450::SmoothStep: {
            const double t = std::min(std::max((z - x) / (y - x), 0.0), 1.0);
            return t * t * (3 - 2 * t);
        }
        default: return std::nullopt;
    }
}

std::optional<Value> extendedFunction(Std450 op, const Components& in) {
    const auto [x, y, z, w] = in.values;
    const auto less = [&](Value a, Value b) { return applyToScalars(Operator::Less, a, b, in.scalar).truth(); };
    const auto integer = [&](int64_t value) { return Value::ofInteger(static_cast<uint64_t>(value), in.result); };
    switch (op) {
        case Std450::SAbs: return x.integer() < 0 ? Value::ofInteger(0 - x.bits(), in.scalar) : x;
        case Std450::SSign: return integer(std::clamp<int64_t>(x.integer(), -1, 1));
        case Std450::SMin:
        case Std450::UMin: return std::min(x, y, less);
        case Std450::SMax:
        case Std450::UMax: return std::max(x, y, less);
        case Std450::SClamp:
        case Std450::UClamp: return std::min(std::max(x, y, less), z, less);
        case Std450::FindILsb: return integer(x.truth() ? std::countr_zero(x.bits()) : -1);
        case Std450::FindUMsb: return integer(63 - std::countl_zero(x.bits()));
        case Std450::FindSMsb: return integer(63 - std::countl_zero(x.integer() < 0 ? ~x.bits() : x.bits()));
        case Std450::Ldexp: return Value::ofReal(std::ldexp(x.real(), static_cast<int>(y.integer())));
        default:
            const std::optional<double> real = realFunction(op, x.real(), y.real(), z.real());
            return real ? std::optional(Value::ofResult(*real)) : std::nullopt;
    }
}

std::optional<Operator> binaryOperatorOf(Op op) {
    // clang-format off
    switch (op) {
        case Op::FOrdLessThan: case Op::SLessThan: case Op::ULessThan: return Operator::Less;
        case Op::FOrdGreaterThan: case Op::SGreaterThan: case Op::UGreaterThan: return Operator::Greater;
        case Op::FOrdLessThanEqual: case Op::SLessThanEqual: case Op::ULessThanEqual: return Operator::LessEqual;
        case Op::FOrdGreaterThanEqual: case Op::SGreaterThanEqual: case Op::UGreaterThanEqual:
            return Operator::GreaterEqual;
        case Op::FOrdEqual: case Op::IEqual: case Op::LogicalEqual: return Operator::Equal;
        case Op::FUnordNotEqual: case Op::INotEqual: case Op::LogicalNotEqual: return Operator::NotEqual;
        case Op::FAdd: case Op::IAdd: return Operator::Add;
        case Op::FSub: case Op::ISub: return Operator::Subtract;
        case Op::FMul: case Op::IMul: case Op::VectorTimesScalar: case Op::MatrixTimesScalar: return Operator::Multiply;
        case Op::FDiv: case Op::SDiv: case Op::UDiv: return Operator::Divide;
        case Op::SRem: case Op::UMod: return Operator::Modulo;
        case Op::ShiftLeftLogical: return Operator::ShiftLeft;
        case Op::ShiftRightArithmetic: case Op::ShiftRightLogical: return Operator::ShiftRight;
        case Op::BitwiseAnd: case Op::LogicalAnd: return Operator::BitAnd;
        case Op::BitwiseOr: case Op::LogicalOr: return Operator::BitOr;
        case Op::BitwiseXor: return Operator::BitXor;
        default: return std::nullopt;
    }
    // clang-format on
}

std::optional<Value> coreFunction(Op op, const Components& in) {
    const auto [x, y, z, w] = in.values;
    if (const std::optional<Operator> binary = binaryOperatorOf(op)) return applyToScalars(*binary, x, y, in.scalar);
    const uint32_t width = bitWidth(in.scalar);
    const auto mask = [](Value count) { return (uint64_t{1} << (count.bits() & 63U)) - 1; };
    switch (op) {
        case Op::FMod: {
            const double whole = std::floor(roundTo(x.real() / y.real(), in.scalar));
            return Value::ofResult(x.real() - roundTo(y.real() * whole, in.scalar));
        }
        case Op::FNegate:
        case Op::SNegate: return applyUnary(Operator::Negate, x, in.scalar);
        case Op::Not: return applyUnary(Operator::BitNot, x, in.scalar);
        case Op::ConvertFToS:
        case Op::ConvertFToU:
        case Op::ConvertSToF:
        case Op::ConvertUToF:
        case Op::FConvert:
        case Op::SConvert:
        case Op::UConvert: return convertValue(x, in.scalar, in.result);
        case Op::IsNan: return Value::ofBool(std::isnan(x.real()));
        case Op::IsInf: return Value::ofBool(std::isinf(roundTo(x.real(), in.scalar)));
        case Op::Select: return x.truth() ? y : z;
        case Op::LogicalNot: return Value::ofBool(!x.truth());
        case Op::BitCount:
            return Value::ofInteger(
                static_cast<uint64_t>(std::popcount(Value::ofInteger(x.bits(), integerScalar(width, false)).bits())),
                in.result);
        case Op::BitReverse: {
            uint64_t reversed = 0;
            for (uint32_t bit = 0; bit < width; ++bit) reversed |= (x.bits() >> bit & 1U) << (width - 1 - bit);
            return Value::ofInteger(reversed, in.result);
        }
        case Op::BitFieldUExtract:
        case Op::BitFieldSExtract: {
            const uint64_t field = x.bits() >> (y.bits() & 63U) & mask(z);
            const bool negative = op == Op::BitFieldSExtract && field > mask(z) >> 1U;
            return Value::ofInteger(negative ? field | ~mask(z) : field, in.result);
        }
        case Op::BitFieldInsert: {
            const uint64_t offset = z.bits() & 63U;
            return Value::ofInteger((x.bits() & ~(mask(w) << offset)) | (y.bits() & mask(w)) << offset, in.result);
        }
        // A constant does not vary from one fragment to the next.
        case Op::DPdx:
        case Op::DPdy:
        case Op::Fwidth: return Value();
        default: return std::nullopt;
    }
}

/// Each step is rounded to `scalar`.
double dot(const Reals& a, const Reals& b, Scalar scalar = Scalar::Double) {
    double sum = 0;
    for (size_t index = 0; index < a.size(); ++index) sum = roundTo(sum + roundTo(a[index] * b[index], scalar), scalar);
    return sum;
}

/// `a * x + b * y`
Reals combine(double a, Reals x, double b, const Reals& y) {
    for (size_t index = 0; index < x.size(); ++index) x[index] = b == 0 ? a * x[index] : a * x[index] + b * y[index];
    return x;
}

double determinant(const Reals& matrix, size_t size);

double cofactor(const Reals& matrix, size_t size, size_t column, size_t row) {
    Reals minor;
    for (size_t index = 0; index < matrix.size(); ++index) {
        if (index / size != column && index % size != row) minor.push_back(matrix[index]);
    }
    return ((column + row) % 2 == 0 ? 1 : -1) * determinant(minor, size - 1);
}

double determinant(const Reals& matrix, size_t size) {
    double sum = size == 0 ? 1 : 0;
    for (size_t row = 0; row < size; ++row) sum += matrix[row] * cofactor(matrix, size, 0, row);
    return sum;
}

std::optional<Reals> linearAlgebra(Opcode function, std::span<const Numbers> given, Shape type, size_t count) {
    std::array<Reals, 3> arguments;
    for (size_t index = 0; index < std::min(given.size(), arguments.size()); ++index) {
        std::ranges::transform(given[index].values, std::back_inserter(arguments[index]), &Value::real);
    }
    const auto& [x, y, z] = arguments;
    const size_t rows = type.rows;
    const auto tabulate = [&](auto element) {
        Reals matrix;
        for (size_t index = 0; index < count; ++index) matrix.push_back(element(index / rows, index % rows));
        return matrix;
    };

    if (function.is(Op::Dot)) return Reals{dot(x, y)};
    if (function.is(Std450::Length)) return Reals{std::sqrt(dot(x, x))};
    if (function.is(Std450::Distance)) return Reals{std::sqrt(dot(combine(1, x, -1, y), combine(1, x, -1, y)))};
    if (function.is(Std450::Normalize)) return combine(1 / std::sqrt(dot(x, x)), x, 0, x);
    if (function.is(Std450::FaceForward)) return combine(dot(z, y, type.scalar) < 0 ? 1 : -1, x, 0, x);
    if (function.is(Std450::Reflect)) return combine(1, x, -2 * dot(y, x), y);
    if (function.is(Std450::Cross)) {
        return Reals{x[1] * y[2] - y[1] * x[2], x[2] * y[0] - y[2] * x[0], x[0] * y[1] - y[0] * x[1]};
    }
    if (function.is(Std450::Refract)) {
        const auto held = [&](double real) { return roundTo(real, type.scalar); };
        const double cosine = dot(y, x, type.scalar);
        const double k = 1 - held(held(z[0] * z[0]) * held(1 - held(cosine * cosine)));
        return k < 0 ? Reals(x.size()) : combine(z[0], x, -(z[0] * cosine + std::sqrt(k)), y);
    }
    if (function.is(Std450::Determinant)) return Reals{determinant(x, given[0].shape.rows)};
    const Reals& first = x;
    const Reals& second = y;
    if (function.is(Op::OuterProduct))
        return tabulate([&](size_t column, size_t row) { return first[row] * second[column]; });
    if (function.is(Op::Transpose)) {
        return tabulate([&](size_t column, size_t row) { return first[row * type.columns + column]; });
    }
    if (function.is(Std450::MatrixInverse)) {
        return tabulate(
            [&](size_t column, size_t row) { return cofactor(first, rows, row, column) / determinant(first, rows); });
    }
    return std::nullopt;
}

/// How the components on one side of a packing or a bit cast are stored.
struct Encoding {
    Scalar scalar = Scalar::None;
    uint32_t normalizedBits = 0;  ///< For a float that is stored as a fraction of the largest integer.
    bool isSigned = false;

    uint32_t width() const { return normalizedBits != 0 ? normalizedBits : bitWidth(scalar); }
    double largest() const { return std::ldexp(1, static_cast<int>(normalizedBits) - (isSigned ? 1 : 0)) - 1; }

    uint64_t encode(Value value) const {
        if (normalizedBits == 0) return bitsOf(value, scalar);
        const double clamped = std::isnan(value.real()) ? 0 : std::clamp(value.real(), isSigned ? -1.0 : 0.0, 1.0);
        return static_cast<uint64_t>(std::llrint(roundTo(clamped * largest(), scalar)));
    }

    Value decode(uint64_t bits) const {
        if (normalizedBits == 0) return valueOfBits(bits, scalar);
        const Value integer = Value::ofInteger(bits, integerScalar(normalizedBits, isSigned));
        return Value::ofReal(std::max(static_cast<double>(integer.integer()) / largest(), -1.0));
    }
};

/// For a function that only moves bits: the encoding of its floating-point side.
std::optional<Encoding> packingOf(Opcode function, Scalar plain) {
    const auto either = [&](Std450 pack, Std450 unpack) { return function.is(pack) || function.is(unpack); };
    if (function.is(Op::Bitcast) || either(Std450::PackDouble2x32, Std450::UnpackDouble2x32)) return Encoding{plain};
    if (either(Std450::PackHalf2x16, Std450::UnpackHalf2x16)) return Encoding{Scalar::Float16};
    if (either(Std450::PackUnorm2x16, Std450::UnpackUnorm2x16)) return Encoding{plain, 16, false};
    if (either(Std450::PackSnorm2x16, Std450::UnpackSnorm2x16)) return Encoding{plain, 16, true};
    if (either(Std450::PackUnorm4x8, Std450::UnpackUnorm4x8)) return Encoding{plain, 8, false};
    if (either(Std450::PackSnorm4x8, Std450::UnpackSnorm4x8)) return Encoding{plain, 8, true};
    return std::nullopt;
}

void repack(Opcode function, const Numbers& given, Scalar wanted, std::span<Value> result) {
    const auto encodingOf = [&](Scalar scalar) {
        return isFloating(scalar) ? packingOf(function, scalar).value_or(Encoding()) : Encoding{scalar};
    };
    const Encoding from = encodingOf(given.shape.scalar);
    const Encoding to = encodingOf(wanted);
    std::vector<bool> stream;
    for (const Value value : given.values) {
        const uint64_t bits = from.encode(value);
        for (uint32_t bit = 0; bit < from.width(); ++bit) stream.push_back((bits >> bit & 1U) != 0);
    }
    auto next = stream.cbegin();
    for (Value& value : result) {
        uint64_t bits = 0;
        for (uint32_t bit = 0; bit < to.width(); ++bit) bits |= uint64_t{*next++ ? 1U : 0U} << bit;
        value = to.decode(bits);
    }
}

bool foldComponents(Opcode opcode, std::span<const Numbers> arguments, Scalar wanted, std::span<Value> result) {
    Components components{.scalar = arguments[0].shape.scalar, .result = wanted};
    if (arguments.size() > components.values.size()) return false;
    for (size_t index = 0; index < result.size(); ++index) {
        std::ranges::transform(arguments, components.values.begin(), [&](const Numbers& argument) {
            return argument.values[index % argument.values.size()];
        });
        const std::optional<Value> value = opcode.extended
                                               ? extendedFunction(static_cast<Std450>(opcode.number), components)
                                               : coreFunction(static_cast<Op>(opcode.number), components);
        if (!value) return false;
        result[index] = *value;
    }
    return true;
}

bool foldAsGiven(Opcode opcode, std::span<const Numbers> arguments, Shape type, std::span<Value> result) {
    const Numbers& first = arguments[0];
    if (packingOf(opcode, first.shape.scalar)) {
        repack(opcode, first, type.scalar, result);
    } else if (opcode.is(Op::Any) || opcode.is(Op::All)) {
        result[0] = Value::ofBool(opcode.is(Op::Any) ? std::ranges::any_of(first.values, &Value::truth)
                                                     : std::ranges::all_of(first.values, &Value::truth));
    } else if (opcode.is(Op::MatrixTimesMatrix) || opcode.is(Op::MatrixTimesVector) ||
               opcode.is(Op::VectorTimesMatrix)) {
        multiplyMatrices(first, arguments[1], result);
    } else if (!foldComponents(opcode, arguments, type.scalar, result)) {
        if (!isFloating(first.shape.scalar)) return false;
        const std::optional<Reals> reals = linearAlgebra(opcode, arguments, type, result.size());
        if (!reals) return false;
        std::ranges::transform(*reals, result.begin(), Value::ofResult);
    }
    return true;
}

/// Whether the least change of an argument can change the result by much.
bool jumps(Opcode opcode) {
    using enum Std450;
    return opcode.isAnyOf(Floor, Ceil, Trunc, Round, RoundEven, Fract, FSign, Step, Op::FMod, FaceForward, Refract,
                          PackHalf2x16, PackUnorm2x16, PackSnorm2x16, PackUnorm4x8, PackSnorm4x8);
}

}  // namespace

bool foldInstruction(Opcode opcode, std::span<const Numbers> arguments, Shape type, std::span<Value> result) {
    if (!jumps(opcode)) return foldAsGiven(opcode, arguments, type, result);
    std::vector<std::vector<Value>> values(arguments.size());
    std::vector<Numbers> rounded;
    for (const Numbers& argument : arguments) {
        std::vector<Value>& own = values[rounded.size()];
        for (const Value value : argument.values)
            own.push_back(Value::ofReal(roundTo(value.real(), argument.shape.scalar)));
        rounded.push_back({argument.shape, own});
    }
    return foldAsGiven(opcode, rounded, type, result);
}

}  // namespace shaderkiln
