#include "plugin/emit/outputs/shared_sets.hpp"

#include <algorithm>
#include <set>

#include "compiler/base/format.hpp"
#include "plugin/emit/device/needs.hpp"

namespace shaderkiln {
namespace {

/// What the earlier and the later declaration have.
using Difference = std::optional<std::pair<std::string, std::string>>;

std::string memberText(const ReflectedMember& member) {
    std::string text = formatText("'{} {}' at offset {}", member.type, member.name, member.offset);
    if (member.arrayStride != 0) text += formatText(" with the stride {}", member.arrayStride);
    return member.rowMajor ? text + " in rows" : text;
}

/// A program may leave out members. It may also view a storage buffer through other types, but then by other names.
Difference compareMembers(const std::vector<ReflectedMember>& earlier, const std::vector<ReflectedMember>& later,
                          bool isStorage) {
    const auto layoutOf = [](const ReflectedMember& m) {
        return std::tuple(m.offset, m.members.empty() ? m.type : "", m.arrayStride, m.matrixStride, m.rowMajor);
    };
    for (const ReflectedMember& second : later) {
        for (const ReflectedMember& first : earlier) {
            const bool overlap = first.offset < second.offset + std::max(second.size, 1U) &&
                                 second.offset < first.offset + std::max(first.size, 1U);
            if (first.name != second.name && (isStorage || !overlap)) continue;
            if (layoutOf(first) != layoutOf(second)) return std::pair(memberText(first), memberText(second));
            if (Difference inner = compareMembers(first.members, second.members, false)) return inner;
        }
    }
    return std::nullopt;
}

std::string countText(const ProgramBinding& binding) {
    if (binding.count == 0) return "a run-time array";
    return formatText("a count of {}{}", binding.count, binding.countIsSpecialized ? " that is specialized" : "");
}

Difference compareBindings(const ProgramBinding& earlier, const ProgramBinding& later) {
    const auto typeText = [](const ProgramBinding& binding, const std::string& type) {
        return formatText("the {} '{}'", type, binding.name());
    };
    if (earlier.descriptorType != later.descriptorType)
        return std::pair(typeText(earlier, earlier.descriptorType), typeText(later, later.descriptorType));
    if (earlier.count != later.count || earlier.countId != later.countId)
        return std::pair(countText(earlier), countText(later));

    // Whoever declares several views of a binding means them to differ. So may the elements of an array of images.
    if (earlier.resources.size() > 1 || later.resources.size() > 1) return std::nullopt;
    const ReflectedResource& first = earlier.resources.front();
    const ReflectedResource& second = later.resources.front();
    if (first.members.empty() && earlier.count == 1 && first.type != second.type)
        return std::pair(typeText(earlier, first.type), typeText(later, second.type));
    return compareMembers(first.members, second.members, first.descriptorType == "storage_buffer");
}

}  // namespace

void SharedSets::merge(const ProgramBinding& binding, User user) {
    const auto [known, isNew] = bindings_.try_emplace({binding.set, binding.binding}, Merged{binding, user});
    if (isNew) return;
    ProgramBinding& merged = known->second.binding;
    if (Difference difference = compareBindings(merged, binding)) {
        const auto isThis = [&](const Conflict& other) {
            return other.later.program == user.program && other.set == binding.set && other.binding == binding.binding;
        };
        if (std::ranges::none_of(conflicts_, isThis))
            conflicts_.push_back(
                {binding.set, binding.binding, known->second.declaredBy, user, difference->first, difference->second});
        return;
    }

    merged.stages |= binding.stages;
    if (merged.descriptorType == "mutable") {
        for (const Shared<ReflectedResource>& resource : binding.resources) {
            if (resource.used && std::ranges::count(merged.mutableTypes(), resource.descriptorType) == 0)
                merged.resources.push_back(resource);
        }
    } else if (binding.resources.front().size > merged.resources.front().size) {
        // The fullest declaration speaks for all.
        merged.resources = binding.resources;
        known->second.declaredBy = user;
    }
}

void SharedSets::add(const ProgramDescription& program) {
    std::set<std::string_view> seen;
    for (size_t variant = 0; variant < program.manifest.variants.size(); ++variant) {
        if (!seen.insert(program.manifest.variants[variant].reflection).second) continue;
        const ProgramReflection& reflection = program.reflectionOf(program.manifest.variants[variant]);
        for (const ProgramBinding& binding : reflection.bindings) {
            if (std::ranges::count(reflection.sharedSets, binding.set) != 0) merge(binding, {programCount_, variant});
        }
    }
    ++programCount_;
}

bool SharedSets::applyTo(ProgramFolder& program) const {
    const auto placeOf = [](const ProgramBinding& binding) { return std::pair(binding.set, binding.binding); };
    return program.changeReflections([&](ProgramReflection& reflection) {
        for (const auto& [place, merged] : bindings_) {
            if (std::ranges::count(reflection.sharedSets, place.first) == 0) continue;
            auto own = std::ranges::lower_bound(reflection.bindings, place, {}, placeOf);
            if (own == reflection.bindings.end() || placeOf(*own) != place) {
                own = reflection.bindings.insert(own, merged.binding);
                own->usedBy = {};
            }
            own->stages = merged.binding.stages;
            if (own->descriptorType != "mutable") continue;
            // The types must be listed in the same order everywhere.
            std::vector<Shared<ReflectedResource>> views = merged.binding.resources;
            for (const Shared<ReflectedResource>& view : own->resources) {
                if (std::ranges::count(views, view.name, &ReflectedResource::name) == 0) views.push_back(view);
            }
            own->resources = std::move(views);
        }
        if (!reflection.requirements) return;
        Needs needs(*reflection.requirements);
        addInterfaceNeeds(reflection, needs);
    });
}

}  // namespace shaderkiln
