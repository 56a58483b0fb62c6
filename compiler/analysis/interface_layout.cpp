#include "compiler/analysis/interface_layout.hpp"

#include "compiler/analysis/block_layout.hpp"

namespace shaderkiln {
namespace {

/// Beyond this many components the exact count no longer matters, and walking the type could take very long.
constexpr uint64_t hugeComponentCount = 1U << 20U;

template <typename CountLeaf>
uint32_t sumOverLeaves(const Type& type, const CountLeaf& countLeaf) {
    if (componentCount(type) > hugeComponentCount) return hugeComponentCount;
    const Type& inner = type.innermost();
    uint32_t each = inner.isRecord() ? 0 : countLeaf(inner);
    if (inner.isRecord()) {
        for (const Member& member : inner.members()) each += sumOverLeaves(*member.type, countLeaf);
    }
    return each * static_cast<uint32_t>(elementCount(type));
}

}  // namespace

uint32_t locationCount(const Type& type, bool isOpenGlVertexInput) {
    return sumOverLeaves(type, [&](const Type& leaf) {
        const bool wide = bitWidth(leaf.scalar()) == 64 && leaf.rows() > 2 && !isOpenGlVertexInput;
        return std::max(leaf.columns(), 1U) * (wide ? 2 : 1);
    });
}

uint32_t uniformLocationCount(const Type& type) {
    return sumOverLeaves(type, [](const Type&) { return 1U; });
}

uint32_t feedbackAlignment(const Type& type) {
    return widestScalar(type);
}

uint64_t feedbackSize(const Type& type) {
    const Type& inner = type.innermost();
    if (!inner.isRecord() || componentCount(type) > hugeComponentCount) {
        const uint64_t implied = type.isUnsizedArray() ? std::max(type.size->impliedLength, 1U) : 1;
        return componentCount(type) * implied * bitWidth(inner.scalar()) / 8;
    }
    uint64_t size = 0;
    for (const Member& member : inner.members()) {
        size = roundUp(size, feedbackAlignment(*member.type)) + feedbackSize(*member.type);
    }
    return roundUp(size, feedbackAlignment(inner)) * elementCount(type);
}

std::vector<Varying> varyingsOf(const Variable& variable, Stage stage) {
    const Type& type = perVertexType(variable, stage);
    std::optional<uint32_t> next = variable.qualifiers.layout.find(LayoutKey::Location);
    if (variable.qualifiers.has(Flag::PerTask)) return {};
    // GL_NV_mesh_shader: the views share their locations.
    const auto ofOneView = [](const Type* all, const Qualifiers& qualifiers) {
        return qualifiers.has(Flag::PerView) && all->isArray() ? all->element : all;
    };
    if (!type.is(TypeKind::Block))
        return {{variable.interfaceName(), variable.loc, ofOneView(&type, variable.qualifiers), &variable.qualifiers,
                 next}};

    std::vector<Varying> varyings;
    for (const Member& member : type.members()) {
        if (member.qualifiers.has(LayoutKey::Location)) next = member.qualifiers.layout[LayoutKey::Location];
        varyings.push_back(
            {member.name, member.loc, ofOneView(member.type, member.qualifiers), &member.qualifiers, next});
        if (next) *next += locationCount(*varyings.back().type);
    }
    return varyings;
}

uint32_t componentsPerVector(const Type& inner) {
    return inner.isNumeric() ? inner.rows() * (bitWidth(inner.scalar()) == 64 ? 2 : 1) : 4;
}

bool claimComponents(RangeSet& taken, const Varying& varying, Diagnostics& diagnostics) {
    const uint32_t perVector = componentsPerVector(varying.type->innermost());
    const uint32_t count = std::min(locationCount(*varying.type), mostLocations);
    for (uint32_t index = 0; index < count; ++index) {
        const uint32_t location = varying.location.value_or(0) + index;
        const uint32_t components = perVector <= 4 ? perVector : index % 2 == 0 ? 4 : perVector - 4;
        const uint64_t start = uint64_t{4} * location + varying.qualifiers->layout[LayoutKey::Component];
        if (const RangeSet::Claim* other = taken.claim(start, components, varying.name, varying.loc)) {
            diagnostics
                .error(varying.loc, Diag::Overlap, "'{}' overlaps '{}' at location {}", varying.name, other->owner,
                       location)
                .note(other->loc, "declared here");
            return false;
        }
    }
    return true;
}

std::vector<Capture> capturesOf(const Shader& shader) {
    std::vector<Capture> captures;
    const auto add = [&](Name name, const Type& type, const LayoutValues& layout, uint32_t element) {
        if (!layout.has(LayoutKey::XfbOffset)) return;
        captures.push_back({name, &type, layout[LayoutKey::XfbBuffer] + element, layout[LayoutKey::XfbOffset]});
    };
    for (const Variable* variable : shader.globals) {
        if (variable->qualifiers.storage != Storage::Out || !shader.capturesFeedback) continue;
        const Type& type = perVertexType(*variable, shader.stage());
        add(variable->name, type, variable->qualifiers.layout, 0);
        // Each element of an array of blocks goes to a buffer of its own.
        for (uint32_t element = 0; variable->isBlock() && element < elementCount(type); ++element) {
            for (const Member& member : type.innermost().members())
                add(member.name, *member.type, member.qualifiers.layout, element);
        }
    }
    return captures;
}

const RangeSet::Claim* RangeSet::claim(uint64_t first, uint64_t count, Name owner, SourceLoc loc) {
    const auto after = claims_.lower_bound(first + count);
    if (after != claims_.begin() && std::prev(after)->second.end > first) return &std::prev(after)->second;
    claims_.emplace(first, Claim{first + count, owner, loc});
    return nullptr;
}

uint64_t RangeSet::firstGap(uint64_t count, uint64_t from) const {
    for (const auto& [first, claim] : claims_) {
        if (first >= from + count) break;
        from = std::max(from, claim.end);
    }
    return from;
}

}  // namespace shaderkiln
