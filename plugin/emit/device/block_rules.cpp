#include "plugin/emit/device/block_rules.hpp"

#include <algorithm>
#include <bit>

#include "compiler/analysis/block_layout.hpp"
#include "plugin/base/failure.hpp"

namespace shaderkiln {

using spv::Decoration;
using spv::Op;

BlockRules::Layout BlockRules::vector(uint32_t componentSize, uint32_t count) {
    const uint32_t alignment = componentSize * (count == 2 ? 2 : 4);
    Layout layout{uint64_t{componentSize} * count, {alignment, alignment}, {}, 0, componentSize};
    for (uint32_t offset = 1; offset < 16; ++offset) {
        if (offset + layout.size > 16) layout.straddles |= 1U << offset;
    }
    return layout;
}

BlockRules::Layout BlockRules::array(const Layout& element, uint32_t count, uint32_t stride) {
    Layout layout{.size = count == 0 ? 0 : uint64_t{stride} * (count - 1) + element.size,
                  .alignments = {element.alignments[Base], std::max(element.alignments[Extended], 16U)},
                  .fits = element.fits};
    for (const Alignment rule : {Base, Extended}) {
        if (stride % layout.alignments[rule] != 0) layout.fits[rule] = Fit::None;
    }
    for (uint32_t index = 0; index < 16 && (count == 0 || index < count); ++index)
        layout.straddles |= std::rotr(element.straddles, static_cast<int>(index * stride % 16));
    return layout;
}

/// Of a type that is no array and no matrix.
BlockRules::Layout BlockRules::layoutOf(SpirvModule::Id type) const {
    const auto sizeOf = [](const SpirvInstruction& number) {
        const bool hasWidth = number.op == Op::TypeInt || number.op == Op::TypeFloat;
        return hasWidth ? std::clamp(number[1] / 8, 1U, 8U) : number.op == Op::TypeBool ? 4 : 8;
    };
    if (const auto known = structures_.find(type); known != structures_.end()) return known->second;
    const SpirvInstruction definition = module_.definition(type);
    if (definition.op != Op::TypeVector) return scalar(sizeOf(definition));
    return vector(sizeOf(module_.definition(definition[1])), definition[2]);
}

BlockRules::Layout BlockRules::member(SpirvModule::Id structure, uint32_t index) const {
    constexpr size_t mostDimensions = 256;
    std::vector<SpirvInstruction> arrays;
    SpirvInstruction type = module_.definition(module_.definition(structure)[1 + index]);
    for (; type.op == Op::TypeArray || type.op == Op::TypeRuntimeArray; type = module_.definition(type[1])) {
        if (arrays.size() == mostDimensions) fail("an array has more than {} dimensions", mostDimensions);
        arrays.push_back(type);
    }

    Layout layout = layoutOf(type[type.op == Op::TypeMatrix ? 1 : 0]);
    if (type.op == Op::TypeMatrix) {
        uint32_t vectors = type[2];
        uint32_t components = module_.definition(type[1])[2];
        if (module_.decoration(structure, Decoration::RowMajor, index)) std::swap(vectors, components);
        layout = array(vector(std::max(layout.componentSize, 1U), components), vectors,
                       module_.decoration(structure, Decoration::MatrixStride, index).value_or(0));
    }
    for (; !arrays.empty(); arrays.pop_back()) {
        const SpirvInstruction& outer = arrays.back();
        layout = array(layout, outer.op == Op::TypeArray ? module_.valueOf(outer[2]).value_or(1) : 0,
                       module_.decoration(outer[0], Decoration::ArrayStride).value_or(0));
    }
    return layout;
}

BlockRules::Layout BlockRules::structure(const SpirvInstruction& type) const {
    std::vector<std::pair<uint32_t, Layout>> members;
    for (uint32_t index = 0; index + 1 < type.operands.size(); ++index)
        members.emplace_back(module_.decoration(type[0], Decoration::Offset, index).value_or(0),
                             member(type[0], index));
    std::ranges::sort(members, {}, &std::pair<uint32_t, Layout>::first);

    Layout whole{.alignments = {1, 16}};
    // Nothing may lie in the padding after an array, a matrix or a structure.
    std::array<uint64_t, 2> firstFree{};
    for (const auto& [offset, part] : members) {
        whole.size = offset + part.size;
        whole.straddles |= std::rotr(part.straddles, static_cast<int>(offset % 16));
        for (const Alignment rule : {Base, Extended}) {
            const uint32_t alignment = part.alignments[rule];
            const bool isVector = part.componentSize != 0;
            Fit fit = offset % alignment == 0 ? Fit::Strict : isVector ? Fit::Relaxed : Fit::None;
            if (offset < firstFree[rule]) fit = Fit::None;
            whole.fits[rule] = std::max({whole.fits[rule], part.fits[rule], fit});
            whole.alignments[rule] = std::max(whole.alignments[rule], alignment);
            firstFree[rule] = isVector ? whole.size : roundUp(whole.size, alignment);
        }
    }
    return whole;
}

void BlockRules::add(const SpirvInstruction& type) {
    const bool isLaidOut = type.op == Op::TypeStruct && module_.decoration(type[0], Decoration::Offset, 0);
    if (isLaidOut) structures_[type[0]] = structure(type);
}

BlockRules::Fit BlockRules::fitOf(SpirvModule::Id structure, Alignment alignment) const {
    const Layout layout = layoutOf(structure);
    return (layout.straddles & 1U) != 0 ? Fit::None : layout.fits[alignment];
}

}  // namespace shaderkiln
