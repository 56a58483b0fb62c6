#include "compiler/analysis/block_layout.hpp"

namespace shaderkiln {
namespace {

constexpr uint32_t registerBytes = 16;

/// In a constant buffer, the next member may use what the last vector of an array or a matrix leaves of its register.
uint64_t unusedTail(const Type& type, LayoutRules rules) {
    const Type& inner = type.innermost();
    if (rules.packing != Packing::Std140 || !inner.isNumeric() || !(type.isArray() || inner.isMatrix())) return 0;
    const uint32_t count = inner.isMatrix() && rules.rowMajor ? inner.columns() : inner.rows();
    const uint64_t bytes = uint64_t{count} * bitWidth(inner.scalar()) / 8;
    return roundUp(bytes, registerBytes) - bytes;
}

bool straddlesRegisters(uint64_t offset, uint64_t size) {
    return offset % registerBytes != 0 && offset % registerBytes + size > registerBytes;
}

}  // namespace

RecordLayout BlockLayout::packLikeHlsl(const Record& record, LayoutRules rules) {
    // As with glslang, a structure keeps the size and the alignment that GLSL gives it.
    RecordLayout layout{.extent = layoutOf(record, {rules.packing, rules.rowMajor}).extent};
    uint64_t next = 0;
    for (const Member& member : record.members) {
        const Type& type = *member.type;
        Extent extent = extentOf(type, rules.within(member));
        if (type.isVector() && bitWidth(type.scalar()) <= 32) extent.alignment = bitWidth(type.scalar()) / 8;
        const LayoutValues& written = member.qualifiers.layout;
        uint64_t offset = roundUp(written.has(LayoutKey::Offset) ? written[LayoutKey::Offset] : next,
                                  std::max(extent.alignment, written[LayoutKey::Align]));
        if (type.isVector() && straddlesRegisters(offset, extent.size)) offset = roundUp(offset, registerBytes);
        layout.offsets.push_back(offset);
        next = offset + extent.size - unusedTail(type, rules.within(member));
        layout.end = std::max(layout.end, next);
    }
    return layout;
}

}  // namespace shaderkiln
