#include <algorithm>
#include <map>

#include "plugin/build/checks/stages.hpp"
#include "plugin/emit/reflect/numeric_type.hpp"
#include "plugin/emit/reflect/program_reflection.hpp"

namespace shaderkiln {
namespace {

using Members = std::vector<ReflectedMember>;

/// Two members of one block, as two stages declare it, that take the same bytes for different things.
struct Clash {
    const ReflectedMember* first = nullptr;
    const ReflectedMember* second = nullptr;
};

bool overlap(const ReflectedMember& a, const ReflectedMember& b) {
    return a.offset == b.offset || (a.offset < b.offset + b.size && b.offset < a.offset + a.size);
}

/// Whether the other stage has a member of this name somewhere else.
bool hasMoved(const ReflectedMember& member, const Members& others) {
    const auto namesake = std::ranges::find(others, member.name, &ReflectedMember::name);
    return namesake != others.end() && namesake->offset != member.offset && (member.used || namesake->used);
}

/// A `vec4` agrees with a `vec3` and a `float`, and a reference with the integers that hold its address.
bool readBytesAlike(const ReflectedMember& a, const ReflectedMember& b) {
    if (!a.members.empty() || !b.members.empty()) return true;
    const std::optional<NumericType> first = NumericType::parse(a.type);
    const std::optional<NumericType> second = NumericType::parse(b.type);
    if (!first || !second) {
        const std::optional<NumericType> number = first ? first : second;
        return !number || number->kind == NumericType::Kind::Unsigned || number->kind == NumericType::Kind::Signed;
    }
    const bool areMatrices = first->columns > 1 && second->columns > 1;
    if (areMatrices && (a.rowMajor != b.rowMajor || a.matrixStride != b.matrixStride)) return false;
    return first->kind == second->kind && first->bits == second->bits;
}

/// Stages often view one storage buffer through different types, so there only the names tell.
enum class Evidence : bool { Names, NamesAndTypes };

std::optional<Clash> findClash(const Members& earlier, const Members& later, Evidence evidence) {
    for (const ReflectedMember& second : later) {
        for (const ReflectedMember& first : earlier) {
            if (!overlap(first, second)) continue;
            if (hasMoved(first, later) || hasMoved(second, earlier)) return Clash{&first, &second};
            if (!first.used || !second.used) continue;
            if (evidence == Evidence::NamesAndTypes && !readBytesAlike(first, second)) return Clash{&first, &second};
            if (first.offset != second.offset) continue;
            if (const std::optional<Clash> inner = findClash(first.members, second.members, evidence)) return inner;
        }
    }
    return std::nullopt;
}

class LayoutComparison {
public:
    LayoutComparison(const StageReflection& earlier, const StageReflection& later, Findings& findings)
        : earlier_(earlier), later_(later), findings_(findings) {}

    /// Vulkan ignores what a stage does not use.
    void compareBindings() {
        for (const ReflectedResource& second : later_.descriptors) {
            if (!second.used) continue;
            std::vector<const ReflectedResource*> aliases;
            for (const ReflectedResource& first : earlier_.descriptors) {
                if (first.set == second.set && first.binding == second.binding) aliases.push_back(&first);
            }
            compareDescriptorTypes(aliases, second);
            // A stage with several views of a binding means them to differ.
            if (aliases.size() == 1 && aliases.front()->descriptorType == second.descriptorType) {
                const bool isUniform = second.descriptorType == "uniform_buffer";
                compareBlocks(Check::BlockLayout, *aliases.front(), second,
                              isUniform ? Evidence::NamesAndTypes : Evidence::Names);
            }
        }
    }

    void comparePushConstants() {
        if (!earlier_.pushConstants || !later_.pushConstants) return;
        compareBlocks(Check::PushConstants, *earlier_.pushConstants, *later_.pushConstants, Evidence::NamesAndTypes);
    }

    void compareConstants() {
        for (const ReflectedSpecializationConstant& second : later_.specializationConstants) {
            for (const ReflectedSpecializationConstant& first : earlier_.specializationConstants) {
                if (first.id == second.id) compareConstant(first, second);
            }
        }
    }

private:
    void compareDescriptorTypes(std::span<const ReflectedResource* const> aliases, const ReflectedResource& second) {
        // A stage that declares a binding both ways knows that it is mutable.
        const auto fits = [&](const ReflectedResource* other) {
            return shareDescriptor(other->descriptorType, second.descriptorType);
        };
        const auto used = std::ranges::find_if(aliases, &ReflectedResource::used);
        if (used == aliases.end() || std::ranges::any_of(aliases, fits)) return;
        const ReflectedResource& first = **used;
        findings_
            .add(Check::BindingType, locOf(second),
                 "set {}, binding {} is the {} '{}' in the {} stage, but the {} '{}' in the {} stage; unless it is a "
                 "mutable descriptor, give one another binding",
                 second.set, second.binding, second.descriptorType, second.name, describe(later_.stage),
                 first.descriptorType, first.name, describe(earlier_.stage))
            .note(locOf(first), "'{}' is declared here", first.name);
    }

    template <typename Block>
    void compareBlocks(Check check, const Block& first, const Block& second, Evidence evidence) {
        if (!first.used || !second.used) return;
        const std::optional<Clash> clash = findClash(first.members, second.members, evidence);
        if (!clash) return;
        findings_
            .add(check, locOf(second),
                 "in '{}', the {} stage has '{} {}' at offset {}, where the {} stage has '{} {}' at offset {}; declare "
                 "the block alike in both",
                 second.name, describe(later_.stage), clash->second->type, clash->second->name, clash->second->offset,
                 describe(earlier_.stage), clash->first->type, clash->first->name, clash->first->offset)
            .note(locOf(first), "'{}' is declared in this block", clash->first->name);
    }

    void compareConstant(const ReflectedSpecializationConstant& first, const ReflectedSpecializationConstant& second) {
        if (first.type != second.type) {
            findings_
                .add(Check::ConstantType, locOf(second),
                     "constant_id {} is '{} {}' in the {} stage, but '{} {}' in the {} stage; give one another id, or "
                     "specialize the stages apart",
                     second.id, second.type, second.name, describe(later_.stage), first.type, first.name,
                     describe(earlier_.stage))
                .note(locOf(first), "'{}' is declared here", first.name);
        } else if (first.defaultValue != second.defaultValue) {
            const auto text = [](auto value) { return formatText("{}", value); };
            findings_
                .add(Check::ConstantDefault, locOf(second),
                     "constant_id {} is {} by default in the {} stage, but {} in the {} stage", second.id,
                     std::visit(text, second.defaultValue), describe(later_.stage),
                     std::visit(text, first.defaultValue), describe(earlier_.stage))
                .note(locOf(first), "'{}' is declared here", first.name);
        }
    }

    const StageReflection& earlier_;
    const StageReflection& later_;
    Findings& findings_;
};

}  // namespace

void compareAliases(const StageReflection& stage, Findings& findings) {
    std::multimap<std::pair<uint32_t, uint32_t>, const ReflectedResource*> earlier;
    for (const ReflectedResource& second : stage.descriptors) {
        if (!second.used) continue;
        const auto [start, end] = earlier.equal_range({second.set, second.binding});
        const auto clash = std::find_if(start, end, [&](const auto& item) {
            // Arrays of several types at one binding are how a heap of mutable descriptors is declared.
            const bool isHeap = !item.second->array.empty() && !second.array.empty();
            return !isHeap && !shareDescriptor(item.second->descriptorType, second.descriptorType);
        });
        if (clash == end) {
            earlier.emplace(std::pair(second.set, second.binding), &second);
            continue;
        }
        const ReflectedResource& first = *clash->second;
        findings
            .add(Check::BindingType, locOf(second),
                 "set {}, binding {} is both the {} '{}' and the {} '{}'; unless it is a mutable descriptor, give one "
                 "another binding",
                 second.set, second.binding, second.descriptorType, second.name, first.descriptorType, first.name)
            .note(locOf(first), "'{}' is declared here", first.name);
    }
}

void compareLayouts(const StageReflection& earlier, const StageReflection& later, Findings& findings) {
    LayoutComparison comparison(earlier, later, findings);
    comparison.compareBindings();
    comparison.comparePushConstants();
    comparison.compareConstants();
}

}  // namespace shaderkiln
