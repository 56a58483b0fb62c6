#include "compiler/sema/qualifiers/placement.hpp"

namespace shaderkiln {
namespace {

using lang::WordKind;

struct Overlooked {
    FlagSet flags;
    EnumSet<LayoutKey> keys;
    EnumSet<LayoutWord> words;
};

/// What glslang lets pass at a site, and leaves out of the module.
Overlooked overlookedAt(Site site) {
    using enum LayoutKey;
    constexpr FlagSet betweenStages = interpolationFlags | FlagSet{Flag::Centroid, Flag::Sample};
    constexpr auto anyKey = EnumSet<LayoutKey>::fromBits(UINT32_MAX);
    constexpr EnumSet<LayoutWord> anyWord = {LayoutWord::Packing, LayoutWord::Order, LayoutWord::Format};
    switch (site) {
        case Site::Global: return {{Flag::Smooth, Flag::Passthrough}};
        case Site::SharedVariable: return {{Flag::Smooth}, {Offset, Align}, {LayoutWord::Packing, LayoutWord::Order}};
        case Site::Block: return {memoryFlags};
        case Site::ReferenceBlock: return {FlagSet::fromBits(UINT64_MAX)};
        case Site::BlockMember: return {memoryFlags | betweenStages, {Set, ConstantId, InputAttachmentIndex}};
        case Site::StructMember: return {{}, {ConstantId, InputAttachmentIndex}};
        case Site::Local: return {memoryFlags, {Set, ConstantId}};
        case Site::Parameter: return {memoryFlags, {ConstantId, InputAttachmentIndex}};
        case Site::ReturnType:
            return {memoryFlags | betweenStages | layoutFlags | FlagSet{Flag::Patch}, anyKey, anyWord};
        case Site::Default:
            return {
                {Flag::Invariant, Flag::Precise, Flag::NonUniform}, {Set, InputAttachmentIndex}, {LayoutWord::Format}};
        case Site::Builtin: return {layoutFlags | memoryFlags | FlagSet{Flag::Smooth, Flag::NonUniform}, anyKey};
        case Site::Existing: return {{Flag::NonUniform}, {ConstantId, InputAttachmentIndex}};
    }
    return {};
}

/// Reports one of the `stray` qualifiers: one that is an error, if there is any.
template <typename Set, typename Spell>
void reportStray(Checker& checker, Set stray, Set overlooked, Diag id, const Placement& placement, Spell spell) {
    if (stray.empty()) return;
    const Set refused = stray - overlooked;
    checker.breach(lapseIf(refused.empty()), placement.loc, id, "'{}' does not apply to {}",
                   spell((refused.empty() ? stray : refused).first()), placement.what);
}

void allowOnlyAmong(Checker& checker, Qualifiers& qualifiers, FlagSet stray, Diag id, const Placement& placement) {
    if (stray.empty()) return;
    const FlagSet overlooked = overlookedAt(placement.site).flags | FlagSet{Flag::PerPrimitive};
    reportStray(checker, stray, overlooked, id, placement, [](Flag flag) {
        return lang::spell(layoutFlags.has(flag) ? WordKind::LayoutFlag : WordKind::Flag, flag);
    });
    qualifiers.flags = qualifiers.flags - (stray & overlooked);
}

}  // namespace

void allowOnlyFlags(Checker& checker, Qualifiers& qualifiers, FlagSet allowed, const Placement& placement) {
    allowOnlyAmong(checker, qualifiers, qualifiers.flags - allowed, Diag::Qualifier, placement);
}

void allowOnlyKeys(Checker& checker, Qualifiers& qualifiers, EnumSet<LayoutKey> allowed, const Placement& placement) {
    if (qualifiers.layout == LayoutValues()) return;
    const EnumSet<LayoutKey> overlooked = overlookedAt(placement.site).keys | EnumSet{LayoutKey::BufferReferenceAlign};
    EnumSet<LayoutKey> stray;
    for (size_t index = 0; index < layoutKeyCount; ++index) {
        const auto key = static_cast<LayoutKey>(index);
        if (!qualifiers.has(key) || allowed.has(key)) continue;
        stray.add(key);
        if (overlooked.has(key)) qualifiers.layout.clear(key);
    }
    reportStray(checker, stray, overlooked, Diag::Layout, placement,
                [](LayoutKey key) { return lang::spell(WordKind::Layout, key); });
}

void allowOnlyWords(Checker& checker, Qualifiers& qualifiers, EnumSet<LayoutWord> allowed, const Placement& placement) {
    const auto screen = [&](LayoutWord word, WordKind kind, auto& value) {
        const std::remove_reference_t<decltype(value)> none{};
        if (value == none || allowed.has(word)) return;
        reportStray(checker, EnumSet{word}, overlookedAt(placement.site).words, Diag::Layout, placement,
                    [&](LayoutWord) { return lang::spell(kind, value); });
        value = none;
    };
    screen(LayoutWord::Packing, WordKind::Packing, qualifiers.packing);
    screen(LayoutWord::Order, WordKind::Order, qualifiers.order);
    screen(LayoutWord::Format, WordKind::Format, qualifiers.format);
}

void forbidLayout(Checker& checker, WrittenQualifiers& written, const Placement& placement,
                  EnumSet<LayoutWord> allowed) {
    if (!written.hasLayout) return;
    Qualifiers& qualifiers = written.qualifiers;
    allowOnlyKeys(checker, qualifiers, {}, placement);
    allowOnlyWords(checker, qualifiers, allowed, placement);
    allowOnlyAmong(checker, qualifiers, qualifiers.flags & layoutFlags, Diag::Layout, placement);
    qualifiers.flags = qualifiers.flags - layoutFlags;
    forbidModes(checker, written);
}

const lang::ModeInfo& meaningOf(const Checker& checker, const WrittenMode& mode) {
    const std::span<const lang::Word> words = wordsOf(mode.name);
    const auto word = std::ranges::find_if(words, [&](const lang::Word& candidate) {
        return candidate.kind == WordKind::Mode && candidate.gate->stages.has(checker.stage());
    });
    return word->row<lang::ModeInfo>();
}

void reportMisplaced(Checker& checker, const WrittenMode& mode) {
    const lang::ModeInfo& info = meaningOf(checker, mode);
    if (!info.variable.empty()) {
        checker.lapse(mode.loc, Diag::Layout, "'{}' belongs on a redeclaration of {}", mode.name, info.variable.view());
        return;
    }
    constexpr EnumSet<ModeGroup, uint64_t> localSizes = {ModeGroup::LocalSizeX, ModeGroup::LocalSizeY,
                                                         ModeGroup::LocalSizeZ};
    const bool isDefaultSize = localSizes.has(info.group) && mode.value == 1;
    checker.breach(lapseIf(isDefaultSize), mode.loc, Diag::Layout, "'{0}' stands alone, as in 'layout({0}) {1};'",
                   mode.name, lang::spell(WordKind::Storage, info.storage));
}

void forbidModes(Checker& checker, const WrittenQualifiers& written) {
    for (const WrittenMode& mode : written.modes) reportMisplaced(checker, mode);
}

}  // namespace shaderkiln
