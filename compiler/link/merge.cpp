#include "compiler/link/link.hpp"

namespace shaderkiln {
namespace {

void shareSize(Diagnostics& diagnostics, const Type& first, const Type& second, Name name, SourceLoc loc) {
    if (!first.isArray() || !second.isArray()) return;
    ArraySize& a = *first.size;
    ArraySize& b = *second.size;
    if (a.length != 0 && b.length != 0) return;
    ArraySize merged = a.length != 0 ? a : b;
    merged.impliedLength = std::max(a.impliedLength, b.impliedLength);
    merged.indexedDynamically = a.indexedDynamically || b.indexedDynamically;
    merged.atRunTime = merged.length == 0 && (a.atRunTime || b.atRunTime);
    if (merged.length != 0 && merged.impliedLength > merged.length) {
        diagnostics.error(loc, Diag::UnitMismatch, "'{}' has {} elements, but is indexed with {} elsewhere", name,
                          merged.length, merged.impliedLength - 1);
    }
    a = b = merged;
}

bool sameValue(const Expr* first, const Expr* second) {
    return !first || !second || !first->isConstant() || !second->isConstant() ||
           std::ranges::equal(first->values(), second->values());
}

/// Blocks of one name are distinct if their storage differs; anything else shares one space of names.
bool isSameGlobal(const Variable& first, const Variable& second) {
    if (first.isBuiltin() || second.isBuiltin()) return first.builtin == second.builtin;
    return first.interfaceName() == second.interfaceName() && first.isBlock() == second.isBlock() &&
           (!first.isBlock() || first.qualifiers.storage == second.qualifiers.storage);
}

std::string_view differenceBetween(const Variable& first, const Variable& second) {
    if (first.isBuiltin() && !(first.redeclared && second.redeclared)) return "";
    if (!sameType(*first.type, *second.type, TypeMatch::AcrossUnits)) return "type";
    if (first.qualifiers.isResource() && bool(first.name) != bool(second.name)) return "instance name";
    if (!sameValue(first.value, second.value) || !sameValue(first.defaultValue, second.defaultValue))
        return "initializer";
    std::string_view difference = qualifierDifference(first.qualifiers, second.qualifiers);
    for (size_t index = 0; first.isBlock() && difference.empty() && index < first.type->innermost().members().size();
         ++index) {
        difference = qualifierDifference(first.type->innermost().members()[index].qualifiers,
                                         second.type->innermost().members()[index].qualifiers);
    }
    return difference;
}

void mergeVariable(Diagnostics& diagnostics, Variable& first, Variable& second) {
    if (second.mergedInto || first.mergedInto) return;
    if (const std::string_view difference = differenceBetween(first, second); !difference.empty()) {
        diagnostics
            .error(second.loc, Diag::UnitMismatch, "'{}' has another {} than in another unit", second.interfaceName(),
                   difference)
            .note(first.loc, "declared here");
        return;
    }
    second.mergedInto = &first;
    first.used = first.used || second.used;
    first.written = first.written || second.written;
    first.holdsDepth = first.holdsDepth || second.holdsDepth;
    first.qualifiers.flags |= second.qualifiers.flags;
    if (!first.defaultValue) first.defaultValue = second.defaultValue;
    for (const LayoutKey key : {LayoutKey::Location, LayoutKey::Binding})
        first.qualifiers.layout.inherit(key, second.qualifiers.layout);
    shareSizes(diagnostics, first, second);

    // A block that one unit has redeclared must keep every member that the other uses.
    if (!first.isBuiltin() || !first.isBlock()) return;
    for (const Member& member : second.type->innermost().members()) {
        if (!member.used || first.type->innermost().record->find(member.name)) continue;
        diagnostics.error(second.loc, Diag::UnitMismatch,
                          "'{}' is used, but another unit redeclares its block without it", member.name);
    }
}

void mergeVariables(Diagnostics& diagnostics, std::vector<Variable*>& merged, std::span<Variable* const> added) {
    const size_t earlier = merged.size();
    for (Variable* variable : added) {
        const std::span<Variable*> known = std::span(merged).first(earlier);
        const auto same =
            std::ranges::find_if(known, [&](const Variable* other) { return isSameGlobal(*other, *variable); });
        if (same == known.end()) {
            merged.push_back(variable);
        } else {
            mergeVariable(diagnostics, **same, *variable);
        }
    }
}

/// Without an instance name, a block's members are globals too.
void checkMemberNames(Diagnostics& diagnostics, const Shader& shader) {
    std::map<uint32_t, const Variable*> owners;
    const auto claim = [&](Name name, const Variable* owner) {
        const auto [entry, isNew] = owners.try_emplace(name.id(), owner);
        if (isNew || (entry->second->name && owner->name)) return;
        diagnostics.error(owner->loc, Diag::UnitMismatch, "'{}' is something else in another unit", name)
            .note(entry->second->loc, "declared here");
    };
    for (const Variable* variable : shader.globals) {
        if (variable->name) {
            claim(variable->name, variable);
        } else {
            for (const Member& member : variable->type->members()) claim(member.name, variable);
        }
    }
}

void mergeSettings(Diagnostics& diagnostics, Shader& merged, const Shader& unit) {
    for (size_t group = 0; group < modeGroupCount; ++group) {
        ModeSetting& mode = merged.modes[group];
        const ModeSetting& added = unit.modes[group];
        if (!mode) {
            mode = added;
        } else if (added && !mode.agreesWith(added)) {
            diagnostics
                .error(added.loc, Diag::UnitMismatch, "'{}' contradicts '{}' in another unit", added.text(),
                       mode.text())
                .note(mode.loc, "declared here");
        }
    }
    for (const auto& [buffer, stride] : unit.feedbackStrides) {
        const FeedbackStride& known = merged.feedbackStrides.try_emplace(buffer, stride).first->second;
        if (known.bytes == stride.bytes) continue;
        diagnostics
            .error(stride.loc, Diag::UnitMismatch, "transform-feedback buffer {} has another stride in another unit",
                   buffer)
            .note(known.loc, "declared here");
    }
    merged.capturesFeedback = merged.capturesFeedback || unit.capturesFeedback;
    for (bool Pragmas::*flag : {&Pragmas::storageBufferClass, &Pragmas::vulkanMemoryModel, &Pragmas::variablePointers,
                                &Pragmas::indexesWith64Bits, &Pragmas::promotesIndices}) {
        merged.pragmas.*flag = merged.pragmas.*flag || unit.pragmas.*flag;
    }
    merged.needsVulkanMemoryModel = merged.needsVulkanMemoryModel || unit.needsVulkanMemoryModel;
    merged.hasReferences = merged.hasReferences || unit.hasReferences;
    merged.usesStreams = merged.usesStreams || unit.usesStreams;
    if (unit.enablesMicromaps && (!merged.enablesMicromaps || unit.enablesMicromaps->redeclared))
        merged.enablesMicromaps = unit.enablesMicromaps;
    std::ranges::copy(unit.constantsWithNeeds, std::back_inserter(merged.constantsWithNeeds));
    merged.dialect.mergeRequests(unit.dialect);
}

template <typename T>
void append(std::vector<T>& list, const std::vector<T>& more) {
    list.insert(list.end(), more.begin(), more.end());
}

}  // namespace

std::string_view qualifierDifference(const Qualifiers& first, const Qualifiers& second) {
    const FlagSet differing = (first.flags - second.flags) | (second.flags - first.flags);
    if (first.storage != second.storage) return "storage";
    if (first.precision != second.precision) return "precision";
    if (differing.hasAny(interpolationFlags - FlagSet{Flag::Smooth}) || differing.hasAny(auxiliaryFlags))
        return "interpolation";
    if (differing.has(Flag::Invariant)) return "invariance";
    if (differing.hasAny(memoryFlags)) return "memory qualifier";
    if (first.packing != second.packing || first.order != second.order || first.format != second.format ||
        differing.hasAny(layoutFlags)) {
        return "layout";
    }
    for (size_t index = 0; index < layoutKeyCount; ++index) {
        const auto key = static_cast<LayoutKey>(index);
        const bool mayBeLeftOut =
            key == LayoutKey::Location || key == LayoutKey::Binding || key == LayoutKey::XfbStride;
        if (first.layout[key] != second.layout[key] && (!mayBeLeftOut || (first.has(key) && second.has(key)))) {
            return lang::spell(lang::WordKind::Layout, key);
        }
    }
    return "";
}

void shareSizes(Diagnostics& diagnostics, const Variable& first, const Variable& second) {
    shareSize(diagnostics, *first.type, *second.type, second.interfaceName(), second.loc);
    if (!first.isBlock() || !second.isBlock()) return;
    const Record& other = *second.type->innermost().record;
    for (const Member& member : first.type->innermost().members()) {
        if (const std::optional<uint32_t> index = other.find(member.name)) {
            shareSize(diagnostics, *member.type, *other.members[*index].type, member.name, second.loc);
        }
    }
}

Shader mergeUnits(Workspace& workspace, std::span<const Shader* const> units) {
    Diagnostics& diagnostics = workspace.diagnostics;
    Shader merged = *units[0];
    for (const Shader* unit : units.subspan(1)) {
        if (unit->dialect.isEs() || merged.dialect.isEs()) {
            diagnostics.error(unit->start, Diag::UnitMismatch, "in GLSL ES a stage has only one unit");
        }
        mergeSettings(diagnostics, merged, *unit);
        mergeVariables(diagnostics, merged.builtins, unit->builtins);
        mergeVariables(diagnostics, merged.globals, unit->globals);
        append(merged.inclusions, unit->inclusions);
        append(merged.items, unit->items);
        append(merged.callsOutsideFunctions, unit->callsOutsideFunctions);
        merged.passesThrough = merged.passesThrough || unit->passesThrough;
        append(merged.deferredErrors, unit->deferredErrors);
        append(merged.executionModes, unit->executionModes);
        append(merged.unsizedArrays, unit->unsizedArrays);
    }
    if (units.size() == 1) return merged;

    for (const Shader* unit : units) {
        for (const auto* variables : {&unit->globals, &unit->builtins}) {
            for (Variable* variable : *variables) {
                if (variable->mergedInto) merged.mergedVariables.push_back(variable);
            }
        }
    }
    checkMemberNames(diagnostics, merged);
    return merged;
}

}  // namespace shaderkiln
