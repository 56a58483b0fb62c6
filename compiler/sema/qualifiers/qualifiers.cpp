#include "compiler/sema/qualifiers/qualifiers.hpp"

#include "compiler/base/text.hpp"
#include "compiler/sema/core/conversions.hpp"
#include "compiler/sema/core/indexing.hpp"
#include "compiler/sema/core/spelling.hpp"

namespace shaderkiln {
namespace {

using lang::WordKind;

using lang::layoutKinds;

/// The order of qualifiers before GLSL 4.20. Memory qualifiers came later, and go anywhere.
enum Rank : uint8_t {
    Anywhere,
    PreciseRank,
    InvariantRank,
    InterpolationRank,
    AuxiliaryRank,
    ConstRank,
    StorageRank,
    PrecisionRank
};

Rank rankOf(Flag flag) {
    if (flag == Flag::Precise) return PreciseRank;
    if (flag == Flag::Invariant) return InvariantRank;
    return interpolationFlags.has(flag) ? InterpolationRank : auxiliaryFlags.has(flag) ? AuxiliaryRank : Anywhere;
}

void noteOrder(Checker& checker, WrittenQualifiers& written, Rank rank, SourceLoc loc) {
    if (!written.loc) written.loc = loc;
    if (rank == Anywhere) return;
    if (rank < written.latestRank) checker.require(Feature::AnyQualifierOrder, loc);
    written.latestRank = std::max<int>(written.latestRank, rank);
}

void addFlag(Checker& checker, Qualifiers& qualifiers, Flag flag, SourceLoc loc) {
    for (const FlagSet group : {interpolationFlags, auxiliaryFlags, coherenceFlags, FlagSet{flag}}) {
        if (!group.has(flag) || !qualifiers.flags.hasAny(group)) continue;
        // To glslang, `pervertexEXT` is no kind of interpolation.
        const FlagSet rivals = qualifiers.flags & group;
        const bool pairsWithPerVertex =
            (flag == Flag::PerVertex) != rivals.has(Flag::PerVertex) && (rivals - FlagSet{rivals.first()}).empty();
        checker.breach(lapseIf(pairsWithPerVertex), loc, Diag::Qualifier, "'{}' cannot follow '{}'",
                       lang::spell(WordKind::Flag, flag), lang::spell(WordKind::Flag, rivals.first()));
        break;
    }
    qualifiers.flags.add(flag);
    if (flag != Flag::Precise) return;
    checker.shader.mentionsPrecise = true;
    (checker.body.function ? checker.body.function->mentionsPrecise : checker.shader.hasPreciseOutsideBodies) = true;
}

void addStorage(Checker& checker, WrittenQualifiers& written, Storage storage, SourceLoc loc) {
    Storage& current = written.qualifiers.storage;
    if (storage == Storage::Const && !written.isConst) {
        written.isConst = true;
    } else if (storage != Storage::Const && current == Storage::None) {
        current = storage;
    } else if (EnumSet{storage, current} == EnumSet{Storage::In, Storage::Out}) {
        checker.require(Feature::AnyQualifierOrder, loc, "'in out'");
        current = Storage::InOut;
    } else {
        checker.error(loc, Diag::Qualifier, "there can be only one storage qualifier");
    }
}

/// The meaning that comes closest to being available.
const lang::Word* findLayoutWord(const Checker& checker, Name name) {
    const lang::Word* best = nullptr;
    const auto consider = [&](const lang::Word& word) {
        const auto promise = [&](const lang::Word& candidate) {
            return std::pair(checker.dialect.availability(*candidate.gate),
                             candidate.gate->stages.has(checker.stage()));
        };
        if (layoutKinds.has(word.kind) && (!best || promise(word) > promise(*best))) best = &word;
    };
    std::ranges::for_each(wordsOf(name), consider);
    if (best || (checker.isEs() && !checker.target().isSpirv())) return best;
    // Desktop GLSL ignores the letter case of layout qualifiers.
    const std::string lower = toLower(name.text());
    for (const lang::Word& word : lang::table<lang::Word>()) {
        if (word.name.length == lower.size() && toLower(word.name.view()) == lower) consider(word);
    }
    return best;
}

/// The least GL_MAX_SUBROUTINES.
constexpr int64_t mostSubroutines = 256;

/// One more than the greatest value. Most are generous: the device's own limits are not known here.
int64_t boundOf(const Checker& checker, LayoutKey key) {
    switch (key) {
        case LayoutKey::Component:
        case LayoutKey::Stream: return 4;
        case LayoutKey::Index: return checker.has(Feature::Subroutines) ? mostSubroutines : 2;
        case LayoutKey::Location: return 4095;
        case LayoutKey::XfbBuffer: return checker.limit(Limit::MaxTransformFeedbackBuffers);
        case LayoutKey::XfbStride:
            return int64_t{4} * checker.limit(Limit::MaxTransformFeedbackInterleavedComponents) + 1;
        default: return int64_t{INT32_MAX} + 1;
    }
}

// GL_EXT_structured_descriptor_heap: alone among the layout values, it may come from a read-only variable.
void setHeapOffset(Checker& checker, WrittenQualifiers& written, const Expr& value) {
    if (value.isError()) return;
    bool isReadOnly = true;
    forEachExpr(value, [&](const Expr& part) {
        const bool isFixed = part.isConstantOrSpecialized() || storageOf(part) == Storage::Uniform ||
                             flagsAlong(part).has(Flag::ReadOnly);
        const bool onlyComputes =
            part.is(ExprKind::Binary) || part.is(ExprKind::Convert) || part.is(ExprKind::Construct);
        isReadOnly = isReadOnly &&
                     (isFixed || onlyComputes || (part.is(ExprKind::Variable) && storageOf(part) == Storage::Buffer));
    });
    const bool isWritableBuffer = storageOf(value) == Storage::Buffer && !flagsAlong(value).has(Flag::ReadOnly);
    if (!value.type->isIntegerScalar() || !isReadOnly || isWritableBuffer ||
        (value.isConstant() && value.values()[0].integer() < 0)) {
        checker.error(value.range.first, Diag::Layout,
                      "'heap_offset' needs an integer that is not negative, and that the shader cannot change");
        return;
    }
    written.heapOffset = &value;
    written.qualifiers.layout.set(LayoutKey::HeapOffset, 0);
}

void setLayoutValue(Checker& checker, LayoutValues& layout, const lang::Word& word, int64_t value, SourceLoc loc) {
    const auto key = word.as<LayoutKey>();
    const bool isAlignment = EnumSet{LayoutKey::Align, LayoutKey::BufferReferenceAlign, LayoutKey::DescriptorStride,
                                     LayoutKey::DescriptorSize}
                                 .has(key);
    if (layout.has(key) && !checker.has(Feature::EnhancedLayouts)) {
        checker.require(Feature::AnyQualifierOrder, loc, formatText("a second '{}'", word.name.view()));
    }
    if (value >= boundOf(checker, key)) {
        const bool isKept = key == LayoutKey::Stream;
        checker.breach(lapseIf(isKept), loc, Diag::Layout, "'{}' can be at most {}", word.name.view(),
                       boundOf(checker, key) - 1);
        if (isKept) layout.set(key, static_cast<uint32_t>(value));
    } else if (isAlignment && !std::has_single_bit(static_cast<uint64_t>(value))) {
        checker.error(loc, Diag::Layout, "'{}' must be a power of two", word.name.view());
    } else {
        layout.set(key, static_cast<uint32_t>(value));
    }
    if (key == LayoutKey::Stream && value != 0) checker.shader.usesStreams = true;
    if (feedbackKeys.has(key)) checker.shader.capturesFeedback = true;
}

}  // namespace

void addQualifier(Checker& checker, WrittenQualifiers& written, const lang::Word& word, SourceLoc loc) {
    Qualifiers& qualifiers = written.qualifiers;
    if (word.kind == WordKind::Flag) {
        noteOrder(checker, written, rankOf(word.as<Flag>()), loc);
        addFlag(checker, qualifiers, word.as<Flag>(), loc);
    } else if (word.kind == WordKind::Storage) {
        noteOrder(checker, written, word.as<Storage>() == Storage::Const ? ConstRank : StorageRank, loc);
        addStorage(checker, written, word.as<Storage>(), loc);
    } else {
        noteOrder(checker, written, PrecisionRank, loc);
        if (qualifiers.precision != Precision::None)
            checker.error(loc, Diag::Precision, "there can be only one precision");
        qualifiers.precision = word.as<Precision>();
    }
}

void beginLayout(Checker& checker, WrittenQualifiers& written, SourceLoc loc) {
    if (!written.loc) written.loc = loc;
    if (written.hasLayout || written.latestRank >= AuxiliaryRank) {
        checker.require(Feature::AnyQualifierOrder, loc, written.hasLayout ? "a second layout(...)" : "");
    }
    written.hasLayout = true;
}

void addLayout(Checker& checker, WrittenQualifiers& written, Name name, const Expr* value, SourceLoc loc) {
    const lang::Word* word = findLayoutWord(checker, name);
    if (!word) {
        if (CursorContext* cursor = checker.index ? cursorAt(checker, name) : nullptr) cursor->isInLayout = true;
        MistypedName nearMiss(name);
        nearMiss.considerWords(checker, layoutKinds);
        nearMiss.suggest(checker.error(loc, Diag::Layout, "'{}' is not a layout qualifier", name));
        return;
    }
    if (!checker.require(*word->gate, loc, name) && !word->gate->stages.has(checker.stage())) return;
    const bool takesValue =
        word->kind == WordKind::Layout || (word->kind == WordKind::Mode && word->row<lang::ModeInfo>().takesValue);
    if (takesValue != (value != nullptr)) {
        checker.error(loc, Diag::Layout, "'{}' {}", name, takesValue ? "needs a value" : "takes no value");
        return;
    }
    if (word->kind == WordKind::Layout && word->as<LayoutKey>() == LayoutKey::HeapOffset)
        return setHeapOffset(checker, written, *value);
    const std::optional<int64_t> number = value ? constantInteger(checker, *value, "a layout value") : 0;
    if (!number) return;
    if (*number < 0 || *number > INT32_MAX) {
        checker.error(loc, Diag::Layout, "'{}' cannot be {}", name, *number);
        return;
    }

    Qualifiers& qualifiers = written.qualifiers;
    switch (word->kind) {
        case WordKind::Layout: setLayoutValue(checker, qualifiers.layout, *word, *number, loc); break;
        case WordKind::LayoutFlag:
            qualifiers.flags.add(word->as<Flag>());
            if (word->as<Flag>() == Flag::Passthrough) checker.shader.passesThrough = true;
            break;
        case WordKind::Packing: qualifiers.packing = word->as<Packing>(); break;
        case WordKind::Order: qualifiers.order = word->as<MatrixOrder>(); break;
        case WordKind::Format: qualifiers.format = word->as<spv::ImageFormat>(); break;
        default:
            written.modes.push_back(
                {checker.workspace.names.intern(word->name.view()), loc, static_cast<uint32_t>(*number)});
    }
}

Qualifiers globalQualifiers(Checker& checker, const WrittenQualifiers& written) {
    Qualifiers qualifiers = written.qualifiers;
    Storage& storage = qualifiers.storage;
    const SourceLoc loc = written.loc;
    if (written.isConst && storage != Storage::None) {
        checker.error(loc, Diag::Qualifier, "there can be only one storage qualifier");
    } else if (written.isConst) {
        storage = Storage::Const;
    }
    if (storage == Storage::InOut) {
        checker.error(loc, Diag::Qualifier, "'inout' is for parameters only");
        storage = Storage::In;
    } else if (qualifiers.isInterface()) {
        checker.require(Feature::InOutGlobals, loc);
    } else if (storage == Storage::Attribute || storage == Storage::Varying) {
        const bool isAttribute = storage == Storage::Attribute;
        const std::string_view word = isAttribute ? "attribute" : "varying";
        const bool inVertex = checker.stage() == Stage::Vertex;
        if (!inVertex && (isAttribute || checker.stage() != Stage::Fragment)) {
            checker.error(loc, Diag::Stage, "'{}' is not available in a {} shader", word, describe(checker.stage()));
        } else if (checker.has(Feature::DeprecatedVaryings)) {
            // GLSL 1.30 §1.2.1
            checker.warning(loc, Diag::Deprecated, "{} deprecated in version 130; may be removed in future release",
                            word);
        }
        if (qualifiers.has(LayoutKey::Location) && !checker.has(Feature::DeprecatedVaryings)) {
            checker.error(loc, Diag::Layout, "a location needs 'in' or 'out', not '{}'", word);
        }
        // GLSL 1.30 §4.3
        if (qualifiers.has(Flag::Smooth) && !isAttribute)
            checker.lapse(loc, Diag::Qualifier, "'smooth' needs 'in' or 'out', not 'varying'");
        storage = inVertex && !isAttribute ? Storage::Out : Storage::In;
    }
    return qualifiers;
}

}  // namespace shaderkiln
