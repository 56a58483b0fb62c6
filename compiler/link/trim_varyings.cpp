#include "compiler/analysis/interface_layout.hpp"
#include "compiler/link/liveness.hpp"
#include "compiler/link/rewrites.hpp"

namespace shaderkiln {
namespace {

bool isTrimmable(const Variable& variable, Storage storage) {
    const Qualifiers& qualifiers = variable.qualifiers;
    return qualifiers.storage == storage && !variable.isBuiltin() && !variable.isBlock() && !qualifiers.intrinsics &&
           !qualifiers.has(LayoutKey::XfbOffset) && !qualifiers.has(Flag::Passthrough);
}

void makePrivate(Variable& variable) {
    variable.qualifiers = {.precision = variable.qualifiers.precision,
                           .flags = variable.qualifiers.flags & FlagSet{Flag::Precise}};
}

/// By location where both have one, and otherwise by name.
bool meet(const Varying& left, const Varying& right) {
    if (!left.location || !right.location) return left.name == right.name;
    return *left.location < *right.location + locationCount(*right.type) &&
           *right.location < *left.location + locationCount(*left.type);
}

std::vector<Varying> varyingsWith(Storage storage, const Shader& shader) {
    std::vector<Varying> varyings;
    for (const Variable* variable : shader.globals) {
        if (variable->qualifiers.storage != storage || variable->isBuiltin()) continue;
        std::ranges::copy(varyingsOf(*variable, shader.stage()), std::back_inserter(varyings));
    }
    return varyings;
}

bool meetsAny(const Variable& variable, Stage stage, std::span<const Varying> others) {
    const Varying own = varyingsOf(variable, stage).front();
    return std::ranges::any_of(others, [&](const Varying& other) { return meet(own, other); });
}

void trimBetween(Shader& producer, Shader& consumer) {
    const std::set<const Variable*> live = liveGlobals(consumer);
    const std::vector<Varying> outputs = varyingsWith(Storage::Out, producer);
    for (Variable* input : consumer.globals) {
        if (!isTrimmable(*input, Storage::In) || live.contains(input)) continue;
        // As in glslang, an input that nothing writes stays.
        if (meetsAny(*input, consumer.stage(), outputs)) makePrivate(*input);
    }
    // The invocations of these stages share their outputs, which a private variable cannot stand in for.
    if (producer.stage() == Stage::TessControl || producer.stage() == Stage::Mesh) return;
    const std::vector<Varying> inputs = varyingsWith(Storage::In, consumer);
    for (Variable* output : producer.globals) {
        if (isTrimmable(*output, Storage::Out) && !meetsAny(*output, producer.stage(), inputs)) makePrivate(*output);
    }
}

}  // namespace

void trimVaryings(std::span<Shader* const> stages) {
    for (size_t index = 1; index < stages.size() && graphicsStages.has(stages[index]->stage()); ++index) {
        trimBetween(*stages[index - 1], *stages[index]);
    }
}

}  // namespace shaderkiln
