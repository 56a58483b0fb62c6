#include "compiler/sema/expressions/access.hpp"

#include "compiler/sema/core/builtin_variables.hpp"
#include "compiler/sema/core/conversions.hpp"
#include "compiler/sema/core/indexing.hpp"
#include "compiler/sema/core/loop_limits.hpp"
#include "compiler/sema/core/spelling.hpp"
#include "compiler/sema/expressions/operators.hpp"

namespace shaderkiln {
namespace {

const lang::VariableInfo* builtinOf(const Expr& expr) {
    if (expr.is(ExprKind::Member)) return expr.member().builtin;
    return expr.is(ExprKind::Variable) ? expr.variable()->builtin : nullptr;
}

bool isArrayedInterface(const Checker& checker, const Expr& expr) {
    return expr.is(ExprKind::Variable) && isArrayedInterface(expr.variable()->qualifiers, checker.stage());
}

/// Whether it is the last member of a buffer, whose length the bound memory decides.
bool endsBuffer(const Checker& checker, const Expr& array) {
    if (!array.is(ExprKind::Member) || array.memberIndex() + 1 != array.operand().type->members().size()) return false;
    const Storage storage = array.member().qualifiers.storage;
    return storage == Storage::Buffer || traitsOf(storage).has(StorageTrait::Heap) ||
           (storage == Storage::Uniform && checker.has(Feature::EXT_uniform_buffer_unsized_array));
}

uint32_t sampleMaskLength(const Checker& checker) {
    return static_cast<uint32_t>(checker.limit(Limit::MaxSamples) + 31) / 32;
}

/// One more than the highest constant index.
int64_t boundOfIndices(const Checker& checker, const Expr& base) {
    const Type& type = *base.type;
    if (hasFixedPartCount(type)) return partCount(type);
    const lang::VariableInfo* builtin = builtinOf(base);
    if (checker.isEs() && isBuiltin(builtin, spv::BuiltIn::SampleMask)) return sampleMaskLength(checker);
    if (const int deviceLimit = builtin ? valueOf(checker, builtin->length) : 0) return deviceLimit;
    const bool mayExceed32Bits = type.isUnsizedArray() && endsBuffer(checker, base);
    return mayExceed32Bits ? INT64_MAX : INT32_MAX;
}

/// Returns whether the index is in range.
bool checkConstantIndex(Checker& checker, const Expr& base, int64_t index, SourceLoc loc) {
    const Type& type = *base.type;
    if (index < 0 || index >= boundOfIndices(checker, base)) {
        checker.error(loc, Diag::Index, "index {} is out of range for {}", index, type);
        return false;
    }
    if (type.isUnsizedArray()) {
        type.size->impliedLength =
            std::max(type.size->impliedLength, static_cast<uint32_t>(std::min<int64_t>(index + 1, INT32_MAX)));
    }
    return true;
}

// GLSL 4.60 §4.1.9: an array must be sized before a variable indexes it, unless something else gives it its size.
void checkVariableIndexOfUnsized(Checker& checker, const Expr& array, SourceLoc loc) {
    const Type& element = array.type->innermost();
    array.type->size->indexedDynamically = true;

    const bool holdsDescriptors = array.is(ExprKind::Variable) && array.variable()->qualifiers.isResource() &&
                                  (element.isOpaque() || element.is(TypeKind::Block));
    const bool hasRunTimeArrays =
        checker.dialect.availability(Feature::EXT_nonuniform_qualifier) != Availability::Absent;
    if (holdsDescriptors && hasRunTimeArrays) {
        if (!array.variable()->qualifiers.has(Flag::DescriptorHeap))
            checker.require(Feature::EXT_nonuniform_qualifier, loc, "indexing an unsized array with a variable");
        array.type->size->atRunTime = true;
        return;
    }
    const bool isSizedByDevice = isBuiltin(builtinOf(array), spv::BuiltIn::SampleMask);
    const bool isSizedByLinker = isArrayedInterface(checker, array) && checker.stage() != Stage::Geometry;
    if (!endsBuffer(checker, array) && !isSizedByDevice && !isSizedByLinker)
        checker.error(loc, Diag::Index, "an array must have a size before a variable can index it");
}

/// The arrays that only some versions let a variable index.
void checkVariableIndexOfArray(Checker& checker, const Expr& array, SourceLoc loc) {
    const Type& element = array.type->innermost();
    const Storage storage = storageOf(array);

    // GLSL ES 3.10 §4.3.9, GLSL 3.30 §4.3.7: an array of blocks takes constant indices.
    if (element.is(TypeKind::Block) && storage == Storage::Buffer && !checker.has(Feature::BufferArrayIndexing)) {
        checker.error(loc, Diag::Index, "an array of buffer blocks needs a constant index in {}",
                      checker.dialect.describe());
    }
    if (element.is(TypeKind::Block) && storage == Storage::Uniform)
        checker.require(Feature::OpaqueIndexing, loc, {}, lapseIf(!checker.isEs()));

    // GLSL 1.30 §4.1.7 takes variable indices away from samplers, and 4.00 or desktop's images bring them back.
    const bool isSamplerOrImage = element.isOpaque() && !element.is(TypeKind::AtomicCounter);
    const bool hasDesktopImages = !checker.isEs() && checker.has(Feature::Images);
    if (isSamplerOrImage && checker.has(Feature::Modern) && !hasDesktopImages)
        checker.require(Feature::OpaqueIndexing, loc);

    // GLSL ES 3.00 §4.3.6
    const bool isColorOutput = checker.stage() == Stage::Fragment && storage == Storage::Out &&
                               !isBuiltin(builtinOf(array), spv::BuiltIn::SampleMask);
    if (isColorOutput && checker.has(Feature::ConstantOutputIndices))
        checker.error(loc, Diag::Index, "an array of fragment outputs needs a constant index in GLSL ES");
}

void checkVariableIndex(Checker& checker, const Expr& base, const Expr& index, SourceLoc loc) {
    if (base.type->isUnsizedArray()) checkVariableIndexOfUnsized(checker, base, loc);
    // GLSL ES 1.00, appendix A §5
    if (!checker.has(Feature::GeneralLoopsAndIndices)) checkIndexLimits(checker, base, index, loc);
    if (base.type->isArray()) checkVariableIndexOfArray(checker, base, loc);

    const Expr& vector = base.is(ExprKind::Swizzle) ? base.operand() : base;
    const bool isFlipped = checker.workspace.options.invertY && vector.is(ExprKind::Member) &&
                           isBuiltin(builtinOf(vector), spv::BuiltIn::Position) && storageOf(vector) == Storage::Out;
    if (isFlipped) checker.deferError(loc, "inverting Y needs constant indices into gl_Position");
}

constexpr std::string_view swizzleAlphabets = "xyzwrgbastpq";

size_t placeInAlphabets(char letter) {
    static constexpr auto places = [] {
        std::array<uint8_t, 256> table{};
        for (size_t code = 0; code < table.size(); ++code)
            table[code] =
                static_cast<uint8_t>(std::min(swizzleAlphabets.find(static_cast<char>(code)), swizzleAlphabets.size()));
        return table;
    }();
    return places[static_cast<unsigned char>(letter)];
}

bool namesComponent(char letter) {
    return placeInAlphabets(letter) != swizzleAlphabets.size();
}

Expr* checkSwizzle(Checker& checker, Expr* base, Name field, SourceLoc loc) {
    const Type& type = *base->type;
    if (type.isScalar()) checker.require(Feature::ScalarSwizzle, loc);
    const std::string_view written = field.text();
    if (written.size() > 4) {
        return checker.invalid(loc, Diag::Member, "'{}' is not a swizzle: it has more than four letters", field);
    }
    // glslang stops at letters that name no component, and takes `x` if that leaves none.
    std::string_view letters = written;
    while (!letters.empty() && !namesComponent(letters.back())) letters.remove_suffix(1);
    if (letters.size() != written.size() && std::ranges::all_of(letters, namesComponent)) {
        const char unknown = written[letters.size()];
        if (letters.empty()) letters = "x";
        checker.lapse(loc, Diag::Member, "{} has no component '{}', so '{}' is read as '{}'", type, unknown, field,
                      letters);
    }
    Swizzle swizzle;
    for (const char letter : letters) {
        const size_t place = placeInAlphabets(letter);
        if (!namesComponent(letter) || place % 4 >= type.rows()) {
            return checker.invalid(loc, Diag::Member, "{} has no component '{}'", type, letter);
        }
        if (place / 4 != placeInAlphabets(letters[0]) / 4) {
            return checker.invalid(loc, Diag::Member, "the swizzle '{}' mixes the sets xyzw, rgba and stpq", field);
        }
        swizzle.components[swizzle.count++] = static_cast<uint8_t>(place % 4);
    }
    if (swizzle.count > 1) requireArithmetic(checker, type, loc);
    if (type.isScalar() && swizzle.count == 1) return base;
    Expr* expr = checker.make(ExprKind::Swizzle, loc, numericType(type.scalar(), swizzle.count), {base});
    expr->payload = swizzle;
    expr->precision = base->precision;
    return finishOperation(checker, expr);
}

Expr* noSuchMember(Checker& checker, const Type& type, Name field, SourceLoc loc) {
    if (type.members().empty()) {
        return checker.invalid(loc, Diag::Member, "the members of '{}' have not been declared yet", type);
    }
    MistypedName nearMiss(field);
    for (const Member& member : type.members()) nearMiss.consider(member.name.text());
    nearMiss.suggest(checker.error(loc, Diag::Member, "'{}' has no member '{}'", type, field));
    return checker.errorExpr(loc);
}

}  // namespace

Expr* checkIndex(Checker& checker, Expr* base, Expr* index, SourceLoc loc) {
    index = useValue(checker, index);
    if (base->isError() || index->isError()) return checker.errorExpr(loc);
    const Type& type = *base->type;
    if (!index->type->isIntegerScalar())
        return checker.invalid(loc, Diag::Index, "an index must be int or uint, not {}", *index->type);
    if (bitWidth(index->type->scalar()) == 64 && !type.is(TypeKind::Reference)) {
        checker.require(Feature::EXT_shader_64bit_indexing, loc, "a 64-bit index");
    }
    if (type.is(TypeKind::Reference)) return checkBinary(checker, Operator::Add, base, index, loc);
    if (!type.isArray() && !type.isVector() && !type.isMatrix() && !type.is(TypeKind::CoopMatrix)) {
        return checker.invalid(loc, Diag::Index, "{} cannot be indexed", type);
    }

    if (!index->isConstant()) {
        checkVariableIndex(checker, *base, *index, loc);
    } else if (!checkConstantIndex(checker, *base, index->values()[0].integer(), loc)) {
        index = checker.constant(index->range.first, Scalar::Int, Value());
    }
    Expr* expr = checker.make(ExprKind::Index, loc, indexedType(type), {base, index});
    expr->precision = base->precision;
    return finishOperation(checker, expr);
}

Expr* checkField(Checker& checker, Expr* base, Name field, SourceLoc loc) {
    if (base->isError()) return base;
    const Type& type = *base->type;
    if (checker.index) noteField(checker, type, field, loc);
    if (type.isScalarOrVector() && !type.isLongVector()) return checkSwizzle(checker, base, field, loc);
    // glslang takes a tensor for a scalar, which is its own first component.
    if (type.is(TypeKind::Tensor) && (field.text() == "x" || field.text() == "r" || field.text() == "s")) {
        checker.lapse(loc, Diag::Member, "{} has no component '{}'", type, field);
        return base;
    }
    if (!type.record) {
        return checker.invalid(loc, Diag::Member, "{} has no member '{}'{}", type, field,
                               field.text() == "length" ? "; call length()" : "");
    }
    const std::optional<uint32_t> index = type.record->find(field);
    if (!index) return noSuchMember(checker, type, field, loc);

    Member& member = type.members()[*index];
    member.used = true;
    if (member.type->isError()) return checker.errorExpr(loc);
    if (member.builtin) checker.require(*member.builtin->gate, loc, field);
    // Without the Vulkan memory model, only a declaration can be coherent, and not one access.
    if (type.is(TypeKind::Reference) && base->is(ExprKind::Variable) &&
        flagsAlong(*base).hasAny(coherenceFlags | FlagSet{Flag::NonPrivate})) {
        checker.shader.needsVulkanMemoryModel = true;
    }
    Expr* expr = checker.make(ExprKind::Member, loc, member.type, {base});
    expr->payload = *index;
    expr->precision = member.qualifiers.precision;
    return finishOperation(checker, expr);
}

Expr* checkLength(Checker& checker, Expr* base, Scalar result, SourceLoc loc) {
    if (result == Scalar::Int64) checker.require(Feature::EXT_shader_64bit_indexing, loc, "length64()");
    if (base->isError()) return base;
    const Type& type = *base->type;
    uint32_t length = 0;
    if (type.size && type.size->specialized)
        return convertComponents(checker, checker.arena.make(*type.size->specialized), result);
    if (type.isVector() || type.isMatrix()) {
        checker.require(Feature::VectorLength, loc);
        length = partCount(type);
    } else if (type.is(TypeKind::CoopMatrix) || (type.isUnsizedArray() && endsBuffer(checker, *base) &&
                                                 base->member().qualifiers.storage == Storage::Buffer)) {
        Expr* expr = checker.make(ExprKind::Length, loc, numericType(result), {base});
        expr->isSpecialized = type.is(TypeKind::CoopMatrix);
        if (type.isArray() && base->operand().type->is(TypeKind::Reference))
            checker.deferError(loc, "the length of an array behind a reference is not known");
        return expr;
    } else if (!type.isArray()) {
        return checker.invalid(loc, Diag::Member, "{} has no length()", type);
    } else {
        checker.require(Feature::ArrayObjects, loc, "length()");
        length = type.length();
        if (length == 0 && isBuiltin(builtinOf(*base), spv::BuiltIn::SampleMask)) length = sampleMaskLength(checker);
        if (length == 0)
            return checker.invalid(loc, Diag::ArraySize, "the array has no size yet, so it has no length()");
    }
    return checker.constant(loc, result, Value::ofInteger(length, result));
}

}  // namespace shaderkiln
