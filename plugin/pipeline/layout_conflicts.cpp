#include "plugin/pipeline/layout_conflicts.hpp"

#include <algorithm>

#include "plugin/reflect/program_reflection.hpp"

namespace shaderkiln {
namespace {

bool shareBinding(const ReflectedResource& a, const ReflectedResource& b) {
    return a.set == b.set && a.binding == b.binding;
}

bool shareDescriptor(const ReflectedResource& a, const ReflectedResource& b) {
    const bool sameKind = a.descriptorType == b.descriptorType ||
                          (fitsCombinedSampler(a.descriptorType) && fitsCombinedSampler(b.descriptorType));
    return shareBinding(a, b) && sameKind;
}

/// Vulkan ignores what a stage does not use. A stage that declares a binding both ways means it to be mutable.
void compareBindings(const StageReflection& earlier, const StageReflection& later, Diagnostics& diagnostics) {
    for (const ReflectedResource& second : later.resources) {
        const auto fits = [&](const ReflectedResource& other) { return shareDescriptor(other, second); };
        if (!second.used || std::ranges::any_of(earlier.resources, fits)) continue;
        const auto first = std::ranges::find_if(earlier.resources, [&](const ReflectedResource& other) {
            return other.used && shareBinding(other, second);
        });
        if (first == earlier.resources.end()) continue;
        diagnostics
            .error(second.loc, Diag::StageMismatch,
                   "set {}, binding {} is the {} '{}' in the {} stage, but the {} '{}' in the {} stage; give one "
                   "another binding",
                   second.set, second.binding, second.descriptorType, second.name, describe(later.stage),
                   first->descriptorType, first->name, describe(earlier.stage))
            .note(first->loc, "'{}' is declared here", first->name);
    }
}

bool conflict(const ReflectedMember& a, const ReflectedMember& b) {
    if (a.offset >= b.offset + b.size || b.offset >= a.offset + a.size) return false;
    // Structures may be named differently, and one stage may declare only the start of an array.
    const bool sameType = a.members.empty() || b.members.empty() ? a.type == b.type : a.size == b.size;
    return a.offset != b.offset || !sameType;
}

void comparePushConstants(const StageReflection& earlier, const StageReflection& later, Diagnostics& diagnostics) {
    if (!earlier.pushConstants || !later.pushConstants) return;
    const std::vector<ReflectedMember>& others = earlier.pushConstants->members;
    for (const ReflectedMember& second : later.pushConstants->members) {
        const auto first =
            std::ranges::find_if(others, [&](const ReflectedMember& other) { return conflict(other, second); });
        if (first == others.end()) continue;
        diagnostics
            .error(later.pushConstants->loc, Diag::StageMismatch,
                   "the push constant '{} {}' at offset {} overlaps the {} stage's '{} {}' at offset {}; declare them "
                   "alike, or move one with layout(offset = ...)",
                   second.type, second.name, second.offset, describe(earlier.stage), first->type, first->name,
                   first->offset)
            .note(earlier.pushConstants->loc, "'{}' is declared in this block", first->name);
        return;
    }
}

void compareSpecializationIds(const StageReflection& earlier, const StageReflection& later, Diagnostics& diagnostics) {
    for (const ReflectedSpecializationConstant& second : later.specializationConstants) {
        for (const ReflectedSpecializationConstant& first : earlier.specializationConstants) {
            if (first.id != second.id || first.type == second.type) continue;
            diagnostics
                .error(second.loc, Diag::StageMismatch,
                       "constant_id {} is '{} {}' in the {} stage, but '{} {}' in the {} stage; give one another id",
                       second.id, second.type, second.name, describe(later.stage), first.type, first.name,
                       describe(earlier.stage))
                .note(first.loc, "'{}' is declared here", first.name);
        }
    }
}

}  // namespace

void findLayoutConflicts(const StageReflection& earlier, const StageReflection& later, Diagnostics& diagnostics) {
    compareBindings(earlier, later, diagnostics);
    comparePushConstants(earlier, later, diagnostics);
    compareSpecializationIds(earlier, later, diagnostics);
}

}  // namespace shaderkiln
