#include "compiler/opt/stages/plan.hpp"

#include <algorithm>

#include "compiler/opt/ir/constants.hpp"
#include "compiler/opt/stages/varyings.hpp"

namespace shaderkiln::opt {
namespace {

/// An array of blocks, as a geometry shader has for its input, is not split into members.
bool overlap(VaryingKey first, VaryingKey second) {
    const bool sharesMember =
        first.member == second.member || first.member == VaryingKey::whole || second.member == VaryingKey::whole;
    return first.location == second.location && first.component == second.component && sharesMember;
}

bool startsWith(Shape output, Shape input) {
    // An input may be a shorter vector than its output.
    const bool fits = input.columns > 1 || output.columns > 1
                          ? input.rows == output.rows && input.columns == output.columns
                          : input.rows <= output.rows;
    return input.scalar != Scalar::None && input.scalar == output.scalar && fits;
}

/// Drivers go by locations alone, so a block may feed loose inputs, and several outputs one array or vector. Keys say
/// nothing then, and such stages are left as they are.
bool areDeclaredAlike(const StageFacts& producer, const StageFacts& consumer) {
    return std::ranges::all_of(consumer.inputs, [&](const VaryingFacts& input) {
        const bool isLoose = input.key.member == VaryingKey::whole;
        const auto feeds = [&](const VaryingFacts& output) {
            if (!overlap(output.key, input.key)) return false;
            return output.layout == input.layout ||
                   (isLoose && output.key == input.key && startsWith(output.shape, input.shape));
        };
        // Nothing has to feed a loose input that is never read.
        const bool isIdle = isLoose && !input.isRead && !input.isPinned;
        return isIdle || std::ranges::any_of(producer.outputs, feeds);
    });
}

void propagateConstants(const StageFacts& producer, const StageFacts& consumer, InterfaceTrim& trim) {
    for (const VaryingFacts& input : consumer.inputs) {
        const auto output = std::ranges::find(producer.outputs, input.key, &VaryingFacts::key);
        if (input.isPinned || output == producer.outputs.end() || output->constant.empty()) continue;
        if (startsWith(output->shape, input.shape)) trim.inputs.push_back({input.key, output->constant});
    }
}

void dropUnread(const StageFacts& producer, const StageFacts& consumer, InterfaceTrim& before, InterfaceTrim& after) {
    std::vector<VaryingKey> needed;
    for (const VaryingFacts& input : consumer.inputs) {
        if (input.isPinned || input.isRead) {
            needed.push_back(input.key);
        } else if (std::ranges::count(after.inputs, input.key, &InterfaceTrim::Input::key) == 0) {
            after.inputs.push_back({input.key});
        }
    }
    for (const VaryingFacts& output : producer.outputs) {
        const bool isNeeded = std::ranges::any_of(needed, [&](VaryingKey key) { return overlap(key, output.key); });
        if (!isNeeded && !output.isPinned) before.outputs.push_back(output.key);
    }
}

}  // namespace

StageFacts factsOf(const Module& written, const Module& improved) {
    const std::vector<Varying> left = findVaryings(improved);
    StageFacts facts;
    for (const Varying& varying : findVaryings(written)) {
        VaryingFacts& fact = (varying.isOutput ? facts.outputs : facts.inputs)
                                 .emplace_back(VaryingFacts{varying.key, written.type(varying.type).shape,
                                                            varying.layout, varying.isPinned});
        const auto later = std::ranges::find_if(
            left, [&](const Varying& other) { return other.variable == varying.variable && other.key == varying.key; });
        if (later == left.end()) continue;
        fact.isRead = later->isNeeded();
        // What is pinned may be written through a pointer that was handed on.
        if (later->constant == none || later->isPinned || fact.shape.scalar == Scalar::None) continue;
        Components room;
        for (const Value component : componentsOf(improved, later->constant, room))
            fact.constant.push_back(bitsOf(component, fact.shape.scalar));
    }
    return facts;
}

std::vector<InterfaceTrim> planTrims(size_t stageCount, const Study& study) {
    std::vector<InterfaceTrim> trims(stageCount);
    std::vector<StageFacts> facts;
    std::vector<bool> fitsPrevious(stageCount);
    for (size_t stage = 0; stage < stageCount; ++stage) {
        facts.push_back(study(stage, trims[stage]));
        fitsPrevious[stage] = stage > 0 && areDeclaredAlike(facts[stage - 1], facts[stage]);
        if (!fitsPrevious[stage]) continue;
        propagateConstants(facts[stage - 1], facts[stage], trims[stage]);
        if (!trims[stage].inputs.empty()) facts[stage] = study(stage, trims[stage]);
    }
    for (size_t stage = stageCount - 1; stage > 0; --stage) {
        if (!fitsPrevious[stage]) continue;
        if (!trims[stage].outputs.empty()) facts[stage] = study(stage, trims[stage]);
        dropUnread(facts[stage - 1], facts[stage], trims[stage - 1], trims[stage]);
    }
    return trims;
}

}  // namespace shaderkiln::opt
