#include "compiler/ast/type.hpp"

#include <numeric>

#include "compiler/ast/expr.hpp"
#include "compiler/ast/shader.hpp"

namespace shaderkiln {
namespace {

constexpr uint64_t saturation = uint64_t{1} << 31U;

/// `const int b = a;` is only another name for `a`.
const Expr& withoutAliases(const Expr& expr) {
    const Expr* named = &expr;
    while (named->is(ExprKind::Variable) && named->variable()->value &&
           named->variable()->value->is(ExprKind::Variable))
        named = named->variable()->value;
    return *named;
}

/// Two specialization constants are the same only if they are spelled alike: their values are not known yet.
bool sameConstant(const Expr& left, const Expr& right) {
    const auto sameNode = [](const Expr* a, const Expr* b) {
        if (a->kind != b->kind || a->op != b->op || a->operands.size() != b->operands.size()) return false;
        switch (a->kind) {
            case ExprKind::Constant: return std::ranges::equal(a->values(), b->values());
            case ExprKind::String: return a->text() == b->text();
            case ExprKind::Variable: return withoutAliases(*a).variable()->name == withoutAliases(*b).variable()->name;
            case ExprKind::Member: return a->memberIndex() == b->memberIndex();
            case ExprKind::Swizzle: return a->swizzle() == b->swizzle();
            default: return true;
        }
    };
    const auto nodesOf = [](const Expr& root) {
        std::vector<const Expr*> nodes;
        forEachExpr(root, [&](const Expr& node) { nodes.push_back(&node); });
        return nodes;
    };
    if (&left == &right) return true;
    return sameNode(&left, &right) &&
           (left.operands.empty() || std::ranges::equal(nodesOf(left), nodesOf(right), sameNode));
}

bool sameSize(const ArraySize& left, const ArraySize& right, TypeMatch match) {
    if (match == TypeMatch::AcrossUnits && (left.length == 0 || right.length == 0)) return true;
    if (left.specialized && right.specialized) return sameConstant(*left.specialized, *right.specialized);
    return left.length == right.length && left.specialized == right.specialized;
}

bool sameIntrinsic(const Intrinsic& left, const Intrinsic& right) {
    const auto sameOperand = [](const Intrinsic::Operand& a, const Intrinsic::Operand& b) {
        return a.value && b.value ? sameConstant(*a.value, *b.value) : a.type && b.type && sameType(*a.type, *b.type);
    };
    return left.number == right.number && std::ranges::equal(left.operands, right.operands, sameOperand);
}

std::string imageName(const Shape& shape, std::string_view kind) {
    if (shape.dim == Dim::External) return "samplerExternalOES";
    if (shape.dim == Dim::Yuv) return "__samplerExternal2DY2YEXT";
    static constexpr std::array<std::string_view, 7> dims = {"", "1D", "2D", "3D", "Cube", "2DRect", "Buffer"};
    return formatText("{}{}{}{}{}{}", traitsOf(shape.scalar).prefix, kind, dims[indexOf(shape.dim)],
                      shape.multisampled ? "MS" : "", shape.arrayed ? "Array" : "", shape.shadow ? "Shadow" : "");
}

}  // namespace

constexpr std::array<Type, scalarCount* 16> numericTypes = [] {
    std::array<Type, scalarCount * 16> types;
    for (size_t scalar = 0; scalar < scalarCount; ++scalar) {
        for (const int rows : {1, 2, 3, 4}) {
            for (const int columns : {0, 2, 3, 4}) {
                const Shape shape = Shape::numeric(static_cast<Scalar>(scalar), rows, columns);
                types[numericIndex(shape.scalar, shape.rows, shape.columns)].shape = shape;
            }
        }
    }
    return types;
}();

void Record::summarize(Arena& arena) {
    constexpr size_t mostToScan = 32;
    byName = members.size() > mostToScan ? arena.array<uint32_t>(members.size()) : std::span<uint32_t>();
    std::iota(byName.begin(), byName.end(), 0);
    std::ranges::stable_sort(byName, {}, [&](uint32_t index) { return members[index].name.id(); });
    kindsWithin = {};
    scalarsWithin = {};
    componentCount = 0;
    memberCount = members.size();
    for (const Member& member : members) {
        kindsWithin |= kindsIn(*member.type);
        scalarsWithin |= scalarsIn(*member.type);
        componentCount = std::min(componentCount + shaderkiln::componentCount(*member.type), saturation);
        depth = std::max(depth, nestingDepth(*member.type));
        const Type& inner = member.type->innermost();
        if (inner.isRecord()) memberCount += inner.record->memberCount;
        hasPreciseMember = hasPreciseMember || member.qualifiers.has(Flag::Precise) ||
                           (inner.isRecord() && inner.record->hasPreciseMember);
        hasLongVector = hasLongVector || containsLongVector(inner);
        hasCoopVector = hasCoopVector || inner.isCoopVector() || (inner.isRecord() && inner.record->hasCoopVector);
        hasSpecializedArray = hasSpecializedArray || containsSpecializedArray(*member.type);
    }
}

std::optional<uint32_t> Record::find(Name member) const {
    if (!byName.empty()) {
        const auto idAt = [&](uint32_t index) { return members[index].name.id(); };
        const auto found = std::ranges::lower_bound(byName, member.id(), {}, idAt);
        return found != byName.end() && idAt(*found) == member.id() ? std::optional(*found) : std::nullopt;
    }
    const auto found = std::ranges::find(members, member, &Member::name);
    return found == members.end() ? std::nullopt : std::optional(static_cast<uint32_t>(found - members.begin()));
}

const Type* errorType() {
    static constexpr Type type;
    return &type;
}

const Type* voidType() {
    static constexpr Type type{.shape = {TypeKind::Void}};
    return &type;
}

const Type* typeWithShape(Arena& arena, Shape shape) {
    if (shape.kind == TypeKind::Numeric) return numericType(shape.scalar, shape.rows, shape.columns);
    return shape.kind == TypeKind::Void ? voidType() : arena.make(Type{.shape = shape});
}

const Type* arrayType(Arena& arena, const Type* element, ArraySize size) {
    if (element->isError()) return element;
    return arena.make(Type{.shape = {TypeKind::Array}, .element = element, .size = arena.make(size)});
}

const Type* longVectorType(Arena& arena, Shape shape, ArraySize size) {
    SHADERKILN_CHECK(shape.isLongVector() && size.length != 0);
    const std::span<Type> kin = arena.array<Type>(scalarCount);
    ArraySize* length = arena.make(size);
    for (size_t scalar = 0; scalar < scalarCount; ++scalar)
        kin[scalar] = {
            .shape = Shape::numeric(static_cast<Scalar>(scalar), shape.rows), .size = length, .kin = kin.data()};
    return &kin[indexOf(shape.scalar)];
}

const Type* withScalar(const Type& type, Scalar scalar) {
    if (type.kin) return &type.kin[indexOf(scalar)];
    return numericType(scalar, type.rows(), type.columns());
}

const Type* indexedType(const Type& type) {
    return type.isArray() ? type.element : numericType(type.scalar(), type.isMatrix() ? type.rows() : 1);
}

bool hasFixedPartCount(const Type& type) {
    return type.size ? type.size->length != 0 && !type.size->specialized : !type.is(TypeKind::CoopMatrix);
}

uint32_t partCount(const Type& type) {
    if (type.isRecord()) return static_cast<uint32_t>(type.members().size());
    return type.isArray() ? type.length() : type.isMatrix() ? type.columns() : type.rows();
}

const Type& partType(const Type& type, uint32_t index) {
    return type.isRecord() ? *type.members()[index].type : *indexedType(type);
}

ScalarSet scalarsIn(const Type& type) {
    const Type& inner = type.innermost();
    if (inner.isRecord()) return inner.record->scalarsWithin;
    return inner.isNumeric() ? ScalarSet{inner.scalar()} : ScalarSet();
}

bool containsLongVector(const Type& type) {
    const Type& inner = type.innermost();
    return inner.isRecord() ? inner.record->hasLongVector : inner.isLongVector();
}

bool containsCooperative(const Type& type) {
    const Type& inner = type.innermost();
    return kindsIn(inner).hasAny(cooperativeKinds) ||
           (inner.isRecord() ? inner.record->hasCoopVector : inner.isCoopVector());
}

bool containsSpecializedArray(const Type& type) {
    if (type.isArray()) return type.size->specialized != nullptr || containsSpecializedArray(*type.element);
    return type.isRecord() && type.record->hasSpecializedArray;
}

bool containsUnsizedArray(const Type& type) {
    return type.isArray() && (type.isUnsizedArray() || containsUnsizedArray(*type.element));
}

uint64_t elementCount(const Type& type) {
    return type.isArray() ? std::min(std::max(type.length(), 1U) * elementCount(*type.element), saturation) : 1;
}

uint64_t componentCount(const Type& type) {
    const Type& inner = type.innermost();
    const uint64_t each = inner.isRecord() ? inner.record->componentCount
                                           : uint64_t{std::max(inner.rows(), 1U)} * std::max(inner.columns(), 1U);
    return std::min(each * elementCount(type), saturation);
}

int nestingDepth(const Type& type) {
    if (type.isArray()) return 1 + nestingDepth(*type.element);
    return type.isRecord() ? 1 + type.record->depth : 0;
}

bool sameType(const Type& left, const Type& right, TypeMatch match) {
    if (&left == &right) return true;
    if (left.shape != right.shape) return false;
    switch (left.shape.kind) {
        case TypeKind::Array:
            return sameSize(*left.size, *right.size, match) && sameType(*left.element, *right.element, match);
        case TypeKind::Numeric: return !left.isLongVector() || sameLength(left, right);
        case TypeKind::BufferType:
        case TypeKind::Reference: return left.record->name == right.record->name;
        case TypeKind::Struct:
        case TypeKind::Block:
            if (left.record == right.record) return true;
            return match == TypeMatch::AcrossUnits && left.record->name == right.record->name &&
                   std::ranges::equal(left.members(), right.members(), [&](const Member& a, const Member& b) {
                       return a.name == b.name && sameType(*a.type, *b.type, match);
                   });
        case TypeKind::CoopMatrix:
        case TypeKind::TensorLayout:
        case TypeKind::Tensor:
        case TypeKind::TensorView:
            return std::ranges::equal(left.parameters, right.parameters,
                                      [](const Expr* a, const Expr* b) { return sameConstant(*a, *b); });
        case TypeKind::Subroutine: return left.signature->name == right.signature->name;
        case TypeKind::SpirvType:
            return sameIntrinsic(*left.intrinsic, *right.intrinsic);
            // The shape says all about these.
        case TypeKind::Error:
        case TypeKind::Void:
        case TypeKind::CombinedSampler:
        case TypeKind::Texture:
        case TypeKind::Image:
        case TypeKind::SubpassInput:
        case TypeKind::Attachment:
        case TypeKind::Sampler:
        case TypeKind::AtomicCounter:
        case TypeKind::AccelerationStructure:
        case TypeKind::RayQuery:
        case TypeKind::HitObjectNV:
        case TypeKind::HitObject:
        case TypeKind::String:
        case TypeKind::Function:
        case TypeKind::Any: break;
    }
    return true;
}

bool sameLength(const Type& left, const Type& right) {
    return sameSize(*left.size, *right.size, TypeMatch::WithinUnit);
}

bool sameDimensions(const Type& left, const Type& right) {
    if (left.shape.rows != right.shape.rows || left.columns() != right.columns()) return false;
    return !left.isLongVector() || sameLength(left, right);
}

std::string nameOf(const Shape& shape) {
    const std::string_view prefix = traitsOf(shape.scalar).prefix;
    switch (shape.kind) {
        case TypeKind::Numeric:
            if (shape.isLongVector()) return shape.rows == Shape::longRows ? "vector" : "coopvecNV";
            if (shape.rows == 1) return std::string(nameOf(shape.scalar));
            if (shape.columns == 0) return formatText("{}vec{}", prefix, shape.rows);
            if (shape.columns == shape.rows) return formatText("{}mat{}", prefix, shape.rows);
            return formatText("{}mat{}x{}", prefix, shape.columns, shape.rows);
        case TypeKind::CombinedSampler:
        case TypeKind::Sampler: return imageName(shape, "sampler");
        case TypeKind::Texture: return imageName(shape, "texture");
        case TypeKind::Image: return imageName(shape, "image");
        case TypeKind::SubpassInput: return imageName(shape, "subpassInput");
        case TypeKind::Attachment: return imageName(shape, "attachmentEXT");
        case TypeKind::Void: return "void";
        case TypeKind::AtomicCounter: return "atomic_uint";
        case TypeKind::AccelerationStructure: return "accelerationStructureEXT";
        case TypeKind::RayQuery: return "rayQueryEXT";
        case TypeKind::HitObject: return "hitObjectEXT";
        case TypeKind::HitObjectNV: return "hitObjectNV";
        case TypeKind::Tensor: return "tensorARM";
        case TypeKind::String: return "string";
        case TypeKind::CoopMatrix: return formatText("coopmat<{}, ...>", nameOf(shape.scalar));
        case TypeKind::TensorLayout: return "tensorLayoutNV<...>";
        case TypeKind::TensorView: return "tensorViewNV<...>";
        case TypeKind::SpirvType: return "spirv_type";
        case TypeKind::Function: return "a function";
        case TypeKind::Subroutine: return "subroutine";
        case TypeKind::Error:
        case TypeKind::Array:
        case TypeKind::Struct:
        case TypeKind::Block:
        case TypeKind::BufferType:
        case TypeKind::Reference:
        case TypeKind::Any: break;
    }
    return "...";
}

std::string nameOf(const Type& type) {
    const Type& inner = type.innermost();
    std::string name = inner.record ? std::string(inner.record->name.text()) : nameOf(inner.shape);
    if (name.empty()) name = "struct";
    if (inner.signature) name = inner.signature->name.text();
    if (inner.isLongVector()) name += formatText("<{}, {}>", nameOf(inner.scalar()), inner.rows());
    if (inner.is(TypeKind::Tensor)) {
        const Expr& rank = *inner.parameters[0];
        name += formatText("<{}, {}>", nameOf(inner.scalar()),
                           rank.isConstant() ? std::to_string(rank.values()[0].bits()) : "...");
    }
    for (const Type* array = &type; array->isArray(); array = array->element) {
        name += array->isUnsizedArray() ? "[]" : formatText("[{}]", array->length());
    }
    return name;
}

}  // namespace shaderkiln
