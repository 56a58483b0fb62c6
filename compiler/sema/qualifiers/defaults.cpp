#include "compiler/sema/qualifiers/defaults.hpp"

#include <utility>

#include "compiler/sema/core/arrayed_interfaces.hpp"
#include "compiler/sema/core/builtin_variables.hpp"
#include "compiler/sema/qualifiers/feedback.hpp"
#include "compiler/sema/qualifiers/layout_rules.hpp"
#include "compiler/sema/qualifiers/placement.hpp"
#include "compiler/sema/qualifiers/qualifiers.hpp"

namespace shaderkiln {
namespace {

const lang::ModeInfo* findMode(const Checker& checker, Name name, Storage storage, Name variable) {
    const lang::ModeInfo* withheld = nullptr;
    for (const lang::Word& word : wordsOf(name)) {
        if (word.kind != lang::WordKind::Mode || !word.gate->stages.has(checker.stage())) continue;
        const auto& info = word.row<lang::ModeInfo>();
        const bool standsAnywhere = info.group == ModeGroup::PrimitiveCulling;
        // gl_FragDepthEXT takes the same modes as gl_FragDepth.
        if (variable ? !info.variable.empty() && variable.text().starts_with(info.variable.view())
                     : info.variable.empty() && (info.storage == storage || standsAnywhere)) {
            // The two forms of mesh shaders have the same words, with their own limits.
            if (checker.dialect.allows(*word.gate)) return &info;
            if (!withheld) withheld = &info;
        }
    }
    return withheld;
}

void reportContradiction(Checker& checker, Breach breach, const ModeSetting& later, const ModeSetting& earlier) {
    checker.breach(breach, later.loc, Diag::Layout, "'{}' contradicts '{}'", later.text(), earlier.text())
        .note(earlier.loc, "declared here");
}

/// glslang keeps one primitive for a declaration, be it for `in` or for `out`.
bool isOverridden(const Checker& checker, const WrittenMode& mode, std::span<const WrittenMode> modes) {
    const auto isPrimitive = [&](const WrittenMode& candidate) {
        const ModeGroup group = meaningOf(checker, candidate).group;
        return group == ModeGroup::InputPrimitive || group == ModeGroup::OutputPrimitive;
    };
    return isPrimitive(mode) && std::any_of(&mode + 1, modes.data() + modes.size(), isPrimitive);
}

void setMode(Checker& checker, const ModeSetting& setting) {
    const lang::ModeInfo& info = *setting.info;
    const int64_t most = valueOf(checker, info.maximum);
    if (setting.value < static_cast<uint32_t>(info.minimum)) {
        checker.error(setting.loc, Diag::Layout, "'{}' must be at least {}", info.name.view(), info.minimum);
        return;
    }
    if (most != 0 && setting.value > most) {
        checker.error(setting.loc, Diag::ResourceLimit, "'{}' can be at most {}", info.name.view(), most);
    }
    // Vulkan, VUID-StandaloneSpirv-PixelCenterInteger-04654
    if (info.group == ModeGroup::PixelCenter && checker.target().isVulkan())
        checker.error(setting.loc, Diag::Unsupported, "Vulkan has no 'pixel_center_integer'");
    ModeSetting& current = checker.shader.modes[indexOf(info.group)];
    if (!current) {
        current = setting;
        sizeArrayedInterfaces(checker, setting.loc);
    } else if (!current.agreesWith(setting)) {
        reportContradiction(checker, Breach::Error, setting, current);
    }
}

/// `layout(binding = 1, offset = 4) uniform;` and so on say nothing.
void checkDefaultKeys(Checker& checker, Qualifiers& qualifiers, const Placement& placement) {
    const EnumSet<LayoutKey> allowed = qualifiers.storage == Storage::Out
                                           ? EnumSet{LayoutKey::Stream, LayoutKey::XfbBuffer, LayoutKey::XfbStride}
                                           : EnumSet<LayoutKey>();
    allowOnlyKeys(checker, qualifiers, allowed, placement);
    const bool forBlocks = traitsOf(qualifiers.storage).has(StorageTrait::LaidOut);
    allowOnlyWords(checker, qualifiers,
                   forBlocks ? EnumSet{LayoutWord::Packing, LayoutWord::Order} : EnumSet<LayoutWord>(), placement);
    checkPacking(checker, qualifiers, placement.loc);
}

}  // namespace

Qualifiers& defaultsFor(Checker& checker, Storage storage) {
    const auto [entry, isNew] = checker.defaults.try_emplace(storage);
    Qualifiers& defaults = entry->second;
    if (!isNew) return defaults;
    if (storage == Storage::Out) {
        if (checker.stage() == Stage::Geometry) defaults.layout.set(LayoutKey::Stream, 0);
        if (vertexProcessingStages.has(checker.stage())) defaults.layout.set(LayoutKey::XfbBuffer, 0);
    } else if (traitsOf(storage).has(StorageTrait::LaidOut)) {
        defaults.order = MatrixOrder::ColumnMajor;
        defaults.packing = !checker.target().isSpirv()   ? Packing::Shared
                           : storage == Storage::Uniform ? Packing::Std140
                                                         : Packing::Std430;
    }
    return defaults;
}

void applyModes(Checker& checker, const WrittenQualifiers& written, Name variable) {
    // Within one declaration, the last of a group counts.
    std::map<ModeGroup, ModeSetting> settings;
    for (const WrittenMode& mode : written.modes) {
        const lang::ModeInfo* info = findMode(checker, mode.name, written.qualifiers.storage, variable);
        if (!info) {
            if (isOverridden(checker, mode, written.modes)) {
                checker.lapse(mode.loc, Diag::Layout, "'{}' does not apply here, and a later primitive replaces it",
                              mode.name);
            } else {
                reportMisplaced(checker, mode);
            }
            continue;
        }
        const ModeSetting setting{info, mode.value, mode.loc};
        const bool overrides =
            info->takesValue && (checker.has(Feature::AnyQualifierOrder) || checker.has(Feature::EnhancedLayouts));
        const ModeSetting earlier = std::exchange(settings[info->group], setting);
        if (!earlier || overrides || earlier.agreesWith(setting)) continue;
        reportContradiction(checker, lapseIf(info->group != ModeGroup::Derivatives), setting, earlier);
    }
    for (const auto& [group, setting] : settings) setMode(checker, setting);
}

void declareDefaults(Checker& checker, const WrittenQualifiers& written) {
    const SourceLoc loc = written.loc;
    if (!checker.scopes.atGlobalScope()) {
        checker.error(loc, Diag::Qualifier, "qualifiers can stand alone at global scope only");
        return;
    }
    Qualifiers qualifiers = globalQualifiers(checker, written);
    const Placement placement{Site::Default, loc, "a default"};
    allowOnlyFlags(checker, qualifiers, {}, placement);
    if (qualifiers.precision != Precision::None) checker.error(loc, Diag::Precision, "a precision needs a type");
    applyModes(checker, written, {});
    const auto culls = [](const WrittenMode& mode) { return mode.name.text() == "primitive_culling"; };
    if (qualifiers.storage != Storage::None && std::ranges::any_of(written.modes, culls)) {
        checker.error(loc, Diag::Layout, "'primitive_culling' takes no storage qualifier");
    }
    const Storage storage = qualifiers.storage;
    if (!qualifiers.isInterface() && !qualifiers.isResource() && storage != Storage::Shared) {
        if (written.modes.empty())
            checker.error(loc, Diag::Qualifier, "a default needs 'uniform', 'buffer', 'in' or 'out'");
        return;
    }
    checkDefaultKeys(checker, qualifiers, placement);

    Qualifiers& defaults = defaultsFor(checker, storage);
    if (qualifiers.packing != Packing::None) defaults.packing = qualifiers.packing;
    if (qualifiers.order != MatrixOrder::None) defaults.order = qualifiers.order;
    if (storage != Storage::Out) return;
    for (const LayoutKey key : {LayoutKey::Stream, LayoutKey::XfbBuffer}) {
        if (qualifiers.has(key)) defaults.layout.set(key, qualifiers.layout[key]);
    }
    Qualifiers withBuffer = qualifiers;
    inheritOutputDefaults(checker, withBuffer);
    recordFeedbackStride(checker, withBuffer, loc);
}

}  // namespace shaderkiln
