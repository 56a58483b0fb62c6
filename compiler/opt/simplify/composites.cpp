// Structures, arrays and matrices: a part is taken from where it was put in.

#include <algorithm>

#include "compiler/opt/ir/constants.hpp"
#include "compiler/opt/settings/limits.hpp"
#include "compiler/opt/simplify/builder.hpp"
#include "compiler/opt/simplify/simplify.hpp"

namespace shaderkiln::opt {
namespace {

using Path = std::span<const Operand>;

bool hasKnownParts(const Type& type) {
    return type.parts != 0 && (type.isAggregate() || type.is(Type::Kind::Matrix));
}

size_t commonLength(Path one, Path other) {
    return static_cast<size_t>(std::ranges::mismatch(one, other).in1 - one.begin());
}

Id extractAlong(Builder& builder, const Instruction& extract, Id composite, Path path) {
    if (composite == none || path.empty()) return composite;
    return builder.compute(withOperands(extract, joined({composite}, path)));
}

/// Passes the insertions that are about other parts.
Id extractFromInsert(Builder& builder, const Instruction& extract) {
    const Path path = extract.operands().subspan(1);
    Id composite = extract[0];
    for (int step = 0; step < limits::lookBack; ++step) {
        const Instruction& insert = builder.module[composite];
        if (insert.op != Op::CompositeInsert || !isTransparent(insert))
            return extractAlong(builder, extract, composite, path);
        const Path written = insert.operands().subspan(2);
        const size_t common = commonLength(path, written);
        if (common == written.size()) return extractAlong(builder, extract, insert[0], path.subspan(common));
        if (common == path.size()) break;
        composite = insert[1];
    }
    return none;
}

Id simplifyExtract(Builder& builder, const Instruction& extract) {
    Module& module = builder.module;
    const Instruction& whole = module[extract[0]];
    const Type& type = module.type(whole.type);
    if (type.is(Type::Kind::Vector)) return simplifyVector(builder, extract);
    if (!hasKnownParts(type) || !isTransparent(whole) || extract.word(1) >= type.parts) return none;
    const Path path = extract.operands().subspan(1);
    switch (whole.op) {
        case Op::Undef:
        case Op::ConstantNull:
        case Op::ConstantComposite:
            return extractAlong(builder, extract, constantPart(module, extract[0], extract.word(1)), path.subspan(1));
        case Op::CompositeConstruct: return extractAlong(builder, extract, whole[extract.word(1)], path.subspan(1));
        case Op::CompositeInsert: return extractFromInsert(builder, extract);
        case Op::CompositeExtract:
            return builder.compute(withOperands(extract, joined(copyOf(whole.operands()), path)));
        // Only arrays and structures differ between layouts.
        case Op::CopyLogical:
            return module.type(extract.type).isAggregate() ? none : extractAlong(builder, extract, whole[0], path);
        default: return none;
    }
}

/// Into a matrix whose columns are at hand.
Id simplifyInsert(Builder& builder, const Instruction& insert) {
    const Instruction& whole = builder.module[insert[1]];
    const Type& type = builder.module.type(insert.type);
    const bool hasColumns = whole.op == Op::CompositeConstruct || whole.op == Op::Undef || isConstant(whole);
    if (!type.is(Type::Kind::Matrix) || !hasColumns || !isTransparent(whole)) return none;
    Operands columns;
    for (uint32_t index = 0; index < type.parts; ++index) columns.push_back(builder.extract(insert[1], index));
    Operand& column = columns[insert.word(2)];
    column = insert.count == 3 ? insert[0]
                               : builder.compute(Op::CompositeInsert, type.element,
                                                 {insert[0], column, insert.operand(3)}, insert.flags);
    return builder.compute(Op::CompositeConstruct, insert.type, columns, insert.flags);
}

/// A composite that is put together from all the parts of another.
Id reassembled(Builder& builder, const Instruction& construct) {
    const Module& module = builder.module;
    const Instruction& first = module[construct[0]];
    if (first.op != Op::CompositeExtract) return none;
    const Path start = first.operands().first(first.count - 1);
    for (uint32_t index = 0; index < construct.count; ++index) {
        const Instruction& part = module[construct[index]];
        const bool isNext = part.op == Op::CompositeExtract && isTransparent(part) && part.count == first.count &&
                            commonLength(start, part.operands()) == start.size() && part.word(start.size()) == index;
        if (!isNext) return none;
    }
    const Id type = module.partType(module[first[0]].type, start.subspan(1));
    const bool copiesLayout = type != construct.type;
    if (copiesLayout && !(module.hasSpirv(4) && matchLogically(module, type, construct.type))) return none;
    const Id whole =
        start.size() == 1 ? first[0] : builder.compute(draft(Op::CompositeExtract, type, start, construct.flags));
    return copiesLayout ? builder.compute(Op::CopyLogical, construct.type, {whole}, construct.flags) : whole;
}

Id simplifyConstruct(Builder& builder, const Instruction& construct) {
    Module& module = builder.module;
    if (!hasKnownParts(module.type(construct.type))) return none;
    if (areConstants(module, construct.operands()))
        return module.share(draft(Op::ConstantComposite, construct.type, construct.operands()));
    const auto isUndefined = [&](Operand part) { return module[part.id()].op == Op::Undef; };
    if (std::ranges::all_of(construct.operands(), isUndefined)) return undefinedValue(module, construct.type);
    return reassembled(builder, construct);
}

Id simplifyDynamic(Builder& builder, const Instruction& access) {
    const bool extracts = access.op == Op::VectorExtractDynamic;
    const std::optional<uint32_t> index = constantIndex(builder.module, access[extracts ? 1 : 2]);
    if (!index || *index >= builder.module.typeOf(access[0]).parts) return none;
    if (extracts) return builder.extract(access[0], *index, access.flags);
    return builder.compute(Op::CompositeInsert, access.type, {access[1], access[0], literal(*index)}, access.flags);
}

Id simplifyCopy(Builder& builder, const Instruction& copy) {
    const Instruction& inner = builder.module[copy[0]];
    if (inner.op != Op::CopyLogical || !isTransparent(inner)) return none;
    return builder.module[inner[0]].type == copy.type ? inner[0]
                                                      : builder.compute(withOperands(copy, inner.operands()));
}

}  // namespace

Id simplifyComposite(Builder& builder, const Instruction& instruction) {
    const bool givesVector = builder.module.type(instruction.type).is(Type::Kind::Vector);
    switch (instruction.op) {
        case Op::CompositeExtract: return simplifyExtract(builder, instruction);
        case Op::CompositeInsert: return (givesVector ? simplifyVector : simplifyInsert)(builder, instruction);
        case Op::CompositeConstruct: return (givesVector ? simplifyVector : simplifyConstruct)(builder, instruction);
        case Op::VectorShuffle: return givesVector ? simplifyVector(builder, instruction) : none;
        case Op::CopyLogical: return simplifyCopy(builder, instruction);
        default: return simplifyDynamic(builder, instruction);
    }
}

}  // namespace shaderkiln::opt
