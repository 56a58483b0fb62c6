#include "compiler/sema/arrayed_interfaces.hpp"
#include "compiler/sema/builtin_variables.hpp"
#include "compiler/sema/declarations.hpp"
#include "compiler/sema/layout_rules.hpp"

namespace shaderkiln {
namespace {

const lang::ModeInfo* findMode(const Checker& checker, Name name, Storage storage, Name variable) {
    for (const lang::Word& word : wordsOf(name)) {
        if (word.kind != lang::WordKind::Mode || !word.gate->stages.has(checker.stage())) continue;
        const auto& info = word.row<lang::ModeInfo>();
        const bool standsAnywhere = info.group == ModeGroup::PrimitiveCulling;
        // gl_FragDepthEXT takes the same modes as gl_FragDepth.
        if (variable ? !info.variable.empty() && variable.text().starts_with(info.variable.view())
                     : info.variable.empty() && (info.storage == storage || standsAnywhere)) {
            return &info;
        }
    }
    return nullptr;
}

void reportMisplaced(Checker& checker, const WrittenMode& mode) {
    const std::span<const lang::Word> words = wordsOf(mode.name);
    const auto word = std::ranges::find_if(words, [&](const lang::Word& candidate) {
        return candidate.kind == lang::WordKind::Mode && candidate.gate->stages.has(checker.stage());
    });
    const auto& info = word->row<lang::ModeInfo>();
    if (info.variable.empty()) {
        checker.error(mode.loc, Diag::Layout, "'{0}' stands alone, as in 'layout({0}) {1};'", mode.name,
                      lang::spell(lang::WordKind::Storage, info.storage));
    } else {
        checker.error(mode.loc, Diag::Layout, "'{}' belongs on a redeclaration of {}", mode.name, info.variable.view());
    }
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
    ModeSetting& current = checker.shader.modes[indexOf(info.group)];
    if (!current) {
        current = setting;
        sizeArrayedInterfaces(checker, setting.loc);
    } else if (!current.agreesWith(setting)) {
        checker.error(setting.loc, Diag::Layout, "'{}' contradicts '{}'", setting.text(), current.text())
            .note(current.loc, "declared here");
    }
}

/// `layout(binding = 1, offset = 4) uniform;` and so on say nothing.
void checkDefaultKeys(Checker& checker, const Qualifiers& qualifiers, SourceLoc loc) {
    const EnumSet<LayoutKey> allowed = qualifiers.storage == Storage::Out
                                           ? EnumSet{LayoutKey::Stream, LayoutKey::XfbBuffer, LayoutKey::XfbStride}
                                           : EnumSet<LayoutKey>();
    allowOnlyKeys(checker, qualifiers, allowed, loc, "a default");
    const bool forBlocks = qualifiers.isResource() || qualifiers.storage == Storage::Shared;
    if (qualifiers.format != spv::ImageFormat::Unknown ||
        (!forBlocks && (qualifiers.packing != Packing::None || qualifiers.order != MatrixOrder::None))) {
        checker.error(loc, Diag::Layout, "this layout cannot be the default for this storage");
    }
    checkPacking(checker, qualifiers, loc);
}

}  // namespace

Qualifiers& defaultsFor(Checker& checker, Storage storage) {
    const auto [entry, isNew] = checker.defaults.try_emplace(storage);
    Qualifiers& defaults = entry->second;
    if (!isNew) return defaults;
    if (storage == Storage::Out) {
        if (checker.stage() == Stage::Geometry) defaults.layout.set(LayoutKey::Stream, 0);
        if (checker.stage() <= Stage::Geometry) defaults.layout.set(LayoutKey::XfbBuffer, 0);
    } else if (storage == Storage::Uniform || storage == Storage::Buffer || storage == Storage::Shared) {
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
            reportMisplaced(checker, mode);
            continue;
        }
        const ModeSetting setting{info, mode.value, mode.loc};
        const bool overrides =
            info->takesValue && (checker.has(Feature::AnyQualifierOrder) || checker.has(Feature::EnhancedLayouts));
        if (!overrides && settings.contains(info->group)) setMode(checker, settings[info->group]);
        settings[info->group] = setting;
    }
    for (const auto& [group, setting] : settings) setMode(checker, setting);
}

void forbidModes(Checker& checker, const WrittenQualifiers& written) {
    for (const WrittenMode& mode : written.modes) reportMisplaced(checker, mode);
}

void declareDefaults(Checker& checker, const WrittenQualifiers& written) {
    const SourceLoc loc = written.loc;
    if (!checker.scopes.atGlobalScope()) {
        checker.error(loc, Diag::Qualifier, "qualifiers can stand alone at global scope only");
        return;
    }
    const Qualifiers qualifiers = globalQualifiers(checker, written);
    allowOnlyFlags(checker, qualifiers, {}, loc, "a default");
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
    checkDefaultKeys(checker, qualifiers, loc);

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
