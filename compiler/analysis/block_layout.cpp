#include "compiler/analysis/block_layout.hpp"

namespace shaderkiln {
namespace {

constexpr uint64_t sizeCeiling = uint64_t{1} << 32U;
constexpr uint32_t vec4Bytes = 16;
constexpr uint32_t referenceBytes = 8;

/// `shared` and `packed` leave the layout to the driver; std140 is a layout that they allow.
bool padsToVec4(LayoutRules rules) {
    return rules.packing != Packing::Std430 && rules.packing != Packing::Scalar;
}

Extent vectorExtent(Scalar scalar, uint32_t count, LayoutRules rules) {
    const uint32_t bytes = (bitWidth(scalar) + 7) / 8;
    // GL_EXT_long_vector: three or more components are aligned as four.
    return {uint64_t{bytes} * count, rules.packing == Packing::Scalar ? bytes : bytes * (count > 2 ? 4 : count)};
}

/// Of one element with its padding, so the size is the stride.
Extent asElement(Extent extent, LayoutRules rules) {
    if (padsToVec4(rules)) extent.alignment = std::max(extent.alignment, vec4Bytes);
    return {roundUp(extent.size, extent.alignment), extent.alignment};
}

Extent matrixVector(const Type& matrix, LayoutRules rules) {
    return asElement(vectorExtent(matrix.scalar(), rules.rowMajor ? matrix.columns() : matrix.rows(), rules), rules);
}

}  // namespace

Extent BlockLayout::extentOf(const Type& type, LayoutRules rules) {
    if (type.isRecord()) return layoutOf(*type.record, rules).extent;
    if (type.isArray()) {
        const Extent element = extentOf(*type.element, rules);
        const Extent padded = asElement(element, rules);
        const uint64_t count = std::max({type.length(), type.size->atRunTime ? 0 : type.size->impliedLength, 1U});
        // Scalar layout lets the next member use the last element's padding.
        const uint64_t last = rules.packing == Packing::Scalar ? element.size : padded.size;
        return {std::min(padded.size * (count - 1) + last, sizeCeiling), padded.alignment};
    }
    if (type.isMatrix()) {
        const Extent vector = matrixVector(type, rules);
        return {vector.size * (rules.rowMajor ? type.rows() : type.columns()), vector.alignment};
    }
    return type.isNumeric() ? vectorExtent(type.scalar(), type.rows(), rules) : Extent{referenceBytes, referenceBytes};
}

uint64_t BlockLayout::arrayStride(const Type& array, LayoutRules rules) {
    return asElement(extentOf(*array.element, rules), rules).size;
}

uint32_t BlockLayout::matrixStride(const Type& matrix, LayoutRules rules) {
    return static_cast<uint32_t>(matrixVector(matrix, rules).size);
}

const RecordLayout& BlockLayout::layoutOf(const Record& record, LayoutRules rules) {
    if (const auto known = records_.find({&record, rules}); known != records_.end()) return known->second;
    if (rules.likeHlsl && rules.packing != Packing::Scalar)
        return records_[{&record, rules}] = packLikeHlsl(record, rules);
    RecordLayout layout{.extent = {0, padsToVec4(rules) ? vec4Bytes : 1}};
    layout.offsets.reserve(record.members.size());
    uint64_t next = 0;
    for (const Member& member : record.members) {
        const Extent extent = extentOf(*member.type, rules.within(member));
        const LayoutValues& written = member.qualifiers.layout;
        const uint32_t alignment = std::max(extent.alignment, written[LayoutKey::Align]);
        const uint64_t offset = roundUp(written.has(LayoutKey::Offset) ? written[LayoutKey::Offset] : next, alignment);
        layout.offsets.push_back(offset);
        next = std::min(offset + extent.size, sizeCeiling);
        layout.end = std::max(layout.end, next);
        layout.extent.alignment = std::max(layout.extent.alignment, extent.alignment);
    }
    layout.extent.size = rules.packing == Packing::Scalar ? layout.end : roundUp(layout.end, layout.extent.alignment);
    return records_.emplace(std::pair(&record, rules), std::move(layout)).first->second;
}

uint32_t widestScalar(const Type& type) {
    uint32_t widest = kindsIn(type).has(TypeKind::Reference) ? referenceBytes : 1;
    for (const Scalar scalar : scalarsIn(type)) widest = std::max(widest, bitWidth(scalar) / 8);
    return widest;
}

uint32_t referenceAlignment(const Record& block) {
    return block.qualifiers.layout.find(LayoutKey::BufferReferenceAlign).value_or(vec4Bytes);
}

uint64_t BlockLayout::referenceStride(const Record& block) {
    return roundUp(layoutOf(block, LayoutRules::of(block)).end, referenceAlignment(block));
}

}  // namespace shaderkiln
