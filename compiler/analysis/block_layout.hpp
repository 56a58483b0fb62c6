// `analysis` answers the questions about a tree that several phases ask: where a member lies, which locations a
// variable takes, and how far `precise` reaches. Each answer is worked out here alone, so the checker, the module and
// the reflection agree.

#pragma once

#include <map>
#include <vector>

#include "compiler/ast/type.hpp"

namespace shaderkiln {

/// How a value is laid out in memory.
struct LayoutRules {
    Packing packing = Packing::None;
    bool rowMajor = false;
    bool likeHlsl = false;

    /// The rules within a member, which may choose its own matrix order.
    LayoutRules within(const Member& member) const {
        const MatrixOrder order = member.qualifiers.order;
        return {packing, order == MatrixOrder::None ? rowMajor : order == MatrixOrder::RowMajor, likeHlsl};
    }
    static LayoutRules of(const Record& block) {
        return {block.qualifiers.packing, block.qualifiers.order == MatrixOrder::RowMajor, block.hasHlslOffsets};
    }

    auto operator<=>(const LayoutRules&) const = default;
};

/// In bytes. Sizes saturate above 32 bits instead of wrapping, so that callers can refuse them.
struct Extent {
    uint64_t size = 0;
    uint32_t alignment = 1;
};

struct RecordLayout {
    Extent extent;
    std::vector<uint64_t> offsets;
    uint64_t end = 0;  ///< Of the last member, before padding.
};

constexpr uint64_t roundUp(uint64_t value, uint64_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

/// std140, std430 and scalar layout: the one source of offsets for the checker, SPIR-V and reflection.
class BlockLayout {
public:
    Extent extentOf(const Type& type, LayoutRules rules);
    uint64_t arrayStride(const Type& array, LayoutRules rules);
    uint32_t matrixStride(const Type& matrix, LayoutRules rules);
    /// Honours the members' `offset` and `align`.
    const RecordLayout& layoutOf(const Record& record, LayoutRules rules);

    /// How far a reference to the block moves in one step.
    uint64_t referenceStride(const Record& block);

private:
    RecordLayout packLikeHlsl(const Record& record, LayoutRules rules);

    std::map<std::pair<const Record*, LayoutRules>, RecordLayout> records_;
};

/// The size in bytes of the widest scalar or reference in a type.
uint32_t widestScalar(const Type& type);

/// What the address in a reference to this block is a multiple of.
uint32_t referenceAlignment(const Record& block);

}  // namespace shaderkiln
