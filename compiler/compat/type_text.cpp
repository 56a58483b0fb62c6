#include "compiler/compat/type_text.hpp"

namespace shaderkiln::dump {
namespace {

using lang::WordKind;

std::string_view storageText(Storage storage) {
    switch (storage) {
        case Storage::None: return "global";
        case Storage::RayPayload: return "rayPayloadNV";
        case Storage::RayPayloadIn: return "rayPayloadInNV";
        case Storage::HitAttribute: return "hitAttributeNV";
        case Storage::CallableData: return "callableDataNV";
        case Storage::CallableDataIn: return "callableDataInNV";
        case Storage::SpirvStorageClass: return "spirv_storage_class";
        default: return lang::spell(WordKind::Storage, storage);
    }
}

std::string layoutText(const Qualifiers& qualifiers) {
    std::string text;
    const auto values = [&](std::initializer_list<LayoutKey> keys) {
        for (const LayoutKey key : keys) {
            if (qualifiers.has(key))
                text += formatText(" {}={}", lang::spell(WordKind::Layout, key), qualifiers.layout[key]);
        }
    };
    const auto word = [&](bool present, WordKind kind, auto value) {
        if (present) text += formatText(" {}", lang::spell(kind, value));
    };
    using enum LayoutKey;
    values({Location, Component, Index, Set, Binding, Stream});
    word(qualifiers.order != MatrixOrder::None, WordKind::Order, qualifiers.order);
    word(qualifiers.packing != Packing::None, WordKind::Packing, qualifiers.packing);
    values({Offset, Align});
    word(qualifiers.format != spv::ImageFormat::Unknown, WordKind::Format, qualifiers.format);
    if (qualifiers.has(XfbOffset)) values({XfbBuffer, XfbOffset});
    values({XfbStride, InputAttachmentIndex});
    for (const Flag flag : {Flag::PushConstant, Flag::BufferReference, Flag::HitObjectRecord, Flag::DescriptorHeap})
        word(qualifiers.has(flag), WordKind::LayoutFlag, flag);
    values({BufferReferenceAlign, DescriptorStride});
    if (qualifiers.has(Flag::ShaderRecord)) text += " shaderRecordNV";
    return text.empty() ? text : "layout(" + text + ")";
}

std::string flagsText(const Shown& shown) {
    std::string text;
    for (const Flag flag : shown.qualifiers.flags - layoutFlags - FlagSet{Flag::NonUniform}) {
        text += ' ';
        text += flag == Flag::Precise        ? "noContraction"
                : flag == Flag::PerPrimitive ? "perprimitiveNV"
                                             : lang::spell(WordKind::Flag, flag);
    }
    if (shown.isSpecialized) text += " specialization-constant";
    return shown.qualifiers.has(Flag::NonUniform) ? text + " nonuniform" : text;
}

std::string arraysText(const Type& type) {
    std::string text;
    for (const Type* array = &type; array->isArray(); array = array->element) {
        const ArraySize& size = *array->size;
        if (size.length != 0) {
            text += formatText(" {}-element array of",
                               size.specialized && !size.specialized->is(ExprKind::Variable) ? 1 : size.length);
        } else if (size.indexedDynamically) {
            text += " runtime-sized array of";
        } else {
            text += formatText(" unsized {}-element array of", std::max(size.impliedLength, 1U));
        }
    }
    return text;
}

std::string basicText(const Type& type) {
    switch (type.shape.kind) {
        case TypeKind::Numeric:
            if (type.isLongVector()) return nameOf(type);
            if (type.isMatrix())
                return formatText("{}X{} matrix of {}", type.columns(), type.rows(), nameOf(type.scalar()));
            return type.isVector() ? formatText("{}-component vector of {}", type.rows(), nameOf(type.scalar()))
                                   : nameOf(type);
        case TypeKind::Struct: return "structure";
        case TypeKind::Block: return "block";
        case TypeKind::Reference: return "reference";
        case TypeKind::Sampler: return "sampler";
        case TypeKind::AccelerationStructure: return "accelerationStructureNV";
        default: return nameOf(type);
    }
}

std::string mangledImage(const Shape& shape) {
    std::string text = shape.scalar == Scalar::Int ? "i" : shape.scalar == Scalar::Uint ? "u" : "";
    text += shape.kind == TypeKind::CombinedSampler ? 's'
            : shape.kind == TypeKind::Texture       ? 't'
            : shape.kind == TypeKind::Sampler       ? 'p'
                                                    : 'I';
    if (shape.arrayed) text += 'A';
    if (shape.shadow && shape.kind != TypeKind::Sampler) text += 'S';
    static constexpr std::array<std::string_view, 9> dims = {"", "1", "2", "3", "C", "R2", "B", "E2", "Y2"};
    text += shape.kind == TypeKind::SubpassInput ? "P" : dims[indexOf(shape.dim)];
    return shape.multisampled ? text + 'M' : text;
}

std::string mangledType(const Type& type) {
    const Type& inner = type.innermost();
    std::string text = inner.isMatrix() ? "m" : inner.isVector() ? "v" : "";
    if (inner.isNumeric()) {
        text += inner.scalar() == Scalar::Float ? "f" : traitsOf(inner.scalar()).prefix;
    } else if (inner.isRecord()) {
        text += formatText("struct-{}", inner.record->name);
        for (const Member& member : inner.members()) text += "-" + mangledType(*member.type);
    } else if (inner.isOpaque()) {
        text += inner.is(TypeKind::AtomicCounter)           ? "au"
                : inner.is(TypeKind::AccelerationStructure) ? "as"
                : inner.is(TypeKind::RayQuery)              ? "rq"
                : inner.is(TypeKind::HitObject)             ? "ho"
                                                            : mangledImage(inner.shape);
    }
    text += inner.isMatrix() ? formatText("{}{}", inner.columns(), inner.rows())
                             : std::to_string(std::max(inner.rows(), 1U));
    for (const Type* array = &type; array->isArray(); array = array->element)
        text += formatText("[{}]", array->length());
    return text;
}

}  // namespace

std::string mangledName(const Function& function) {
    std::string text = formatText("{}(", function.name);
    for (const Variable* parameter : function.parameters) text += mangledType(*parameter->type) + ';';
    return text;
}

Shown TypeText::shownFor(const Variable& variable) const {
    Shown shown{.qualifiers = variable.qualifiers,
                .isSpecialized = variable.isSpecialized,
                .inNamedBlock = bool(variable.name)};
    const Storage storage = variable.qualifiers.storage;
    if (storage == Storage::Const) {
        shown.storage = variable.value || variable.isSpecialized ? "const" : "const (read only)";
    } else if (variable.scope == VariableScope::Parameter) {
        shown.storage = variable.direction == Direction::In    ? "in"
                        : variable.direction == Direction::Out ? "out"
                                                               : "inout";
    } else if (variable.scope == VariableScope::Global) {
        shown.storage = storageText(storage);
    }
    if (variable.builtin) {
        shown.builtin = variable.builtin->dumpLabel.view();
        if (!variable.builtin->dumpStorage.empty()) shown.storage = variable.builtin->dumpStorage.view();
    } else if (!variable.isBlock() && !variable.qualifiers.flags.hasAny(interpolationFlags | auxiliaryFlags) &&
               shader_.stage() == (storage == Storage::In ? Stage::Fragment : Stage::Vertex) &&
               variable.qualifiers.isInterface()) {
        shown.qualifiers.flags.add(Flag::Smooth);
    }
    return shown;
}

Shown TypeText::shownFor(const Record& record, uint32_t index, const Shown& outer) {
    const Member& member = record.members[index];
    Shown shown{.qualifiers = member.qualifiers, .storage = storageText(member.qualifiers.storage)};
    if (record.isLocal) shown.storage = "temp";
    if (record.qualifiers.storage == Storage::None) {
        const Type& inner = member.type->innermost();
        if (inner.isMatrix() || inner.isRecord()) shown.qualifiers.order = outer.qualifiers.order;
        if (!member.type->isScalar() && outer.qualifiers.packing != Packing::Shared)
            shown.qualifiers.packing = outer.qualifiers.packing;
    }
    const LayoutRules rules = LayoutRules::of(record);
    if (standardPackings.has(rules.packing)) {
        shown.qualifiers.layout.set(LayoutKey::Offset,
                                    static_cast<uint32_t>(layouts_.layoutOf(record, rules).offsets[index]));
    }
    if (member.builtin) {
        shown.builtin = member.builtin->dumpLabel.view();
        if (!member.builtin->dumpStorage.empty() && !outer.inNamedBlock)
            shown.storage = member.builtin->dumpStorage.view();
    }
    return shown;
}

Shown TypeText::shownFor(const Expr& expr) {
    Shown shown;
    if (expr.is(ExprKind::Variable)) {
        shown = shownFor(*expr.variable());
    } else if (expr.is(ExprKind::Member)) {
        const Shown outer = shownFor(expr.operand());
        shown = shownFor(*expr.operand().type->record, expr.memberIndex(), outer);
        shown.qualifiers.flags |= outer.qualifiers.flags & memoryFlags;
    } else if (expr.is(ExprKind::Index) && !expr.operand().isConstant()) {
        shown = shownFor(expr.operand());
        shown.storage = "temp";
        if (!flagsAlong(expr).has(Flag::Precise)) shown.qualifiers.flags.remove(Flag::Precise);
    } else if (expr.is(ExprKind::Call) || expr.is(ExprKind::BuiltinCall)) {
        const bool isPrecise = expr.is(ExprKind::Call) && expr.function()->returnQualifiers.has(Flag::Precise);
        if (isPrecise) shown.qualifiers.flags.add(Flag::Precise);
        shown.storage = isPrecise ? "temp" : "global";
    }
    shown.qualifiers.precision = expr.precision;
    shown.isSpecialized = expr.isSpecialized;
    if (expr.isSpecialized) shown.storage = "const";
    if (expr.isPrecise) shown.qualifiers.flags.add(Flag::Precise);
    if (expr.isNonUniform) shown.qualifiers.flags.add(Flag::NonUniform);
    return shown;
}

std::string TypeText::describeMembers(const Record& record, const Shown& outer) {
    std::string text;
    for (uint32_t index = 0; index < record.members.size(); ++index) {
        const Member& member = record.members[index];
        Shown shown = shownFor(record, index, outer);
        if (record.qualifiers.has(Flag::Precise)) shown.qualifiers.flags.remove(Flag::Precise);
        appendItem(text, formatText("{} {}", describe(*member.type, shown), member.name));
    }
    return "{" + text + "}";
}

std::string TypeText::describe(const Type& type, const Shown& shown) {
    const Type& inner = type.innermost();
    std::string text =
        formatText("{}{} {}{}", layoutText(shown.qualifiers), flagsText(shown), shown.storage, arraysText(type));
    if (shown.qualifiers.precision != Precision::None)
        text += formatText(" {}", lang::spell(WordKind::Precision, shown.qualifiers.precision));
    text += " " + basicText(inner);
    if (!shown.builtin.empty()) text += formatText(" {}", shown.builtin);
    return inner.isRecord() ? text + describeMembers(*inner.record, shown) : text;
}

}  // namespace shaderkiln::dump
