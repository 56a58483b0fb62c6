#include <algorithm>
#include <utility>

#include "compiler/base/text.hpp"
#include "plugin/build/checks/stages.hpp"
#include "plugin/emit/reflect/program_reflection.hpp"

namespace shaderkiln {
namespace {

using Varyings = std::vector<ReflectedVarying>;

/// What `outNormal`, `in_normal`, `normalIn` and `Block.normal` have in common.
std::string meaningOf(const ReflectedVarying& varying) {
    std::vector<std::string> words(1);
    bool afterLowerCase = false;
    for (const char character : varying.name.substr(varying.name.rfind('.') + 1)) {
        const bool isCapital = character >= 'A' && character <= 'Z';
        if (character == '_' || (isCapital && afterLowerCase)) words.emplace_back();
        if (character != '_') words.back() += character;
        afterLowerCase = character >= 'a' && character <= 'z';
    }
    std::string meaning;
    for (const std::string& word : words) {
        const std::string lower = toLower(word);
        if (lower != "in" && lower != "out") meaning += lower;
    }
    return meaning.empty() ? varying.name : meaning;
}

const ReflectedVarying* findNamesake(const Varyings& varyings, const ReflectedVarying& other) {
    const auto found = std::ranges::find(varyings, meaningOf(other), meaningOf);
    return found == varyings.end() ? nullptr : &*found;
}

std::string_view nounFor(ReflectedPayload::Kind kind) {
    switch (kind) {
        case ReflectedPayload::Kind::Task: return "task payload";
        case ReflectedPayload::Kind::Ray: return "ray payload";
        case ReflectedPayload::Kind::Callable: break;
    }
    return "callable data";
}

}  // namespace

void compareVaryings(const StageReflection& producer, const StageReflection& consumer, Target target,
                     Findings& findings) {
    const std::string_view stage = describe(producer.stage);
    bool reportedSwap = false;
    for (const ReflectedVarying& input : consumer.inputs) {
        const ReflectedVarying* output = findAtPlaceOf(producer.outputs, input);
        if (output == nullptr) continue;

        const ReflectedVarying* namesake =
            meaningOf(*output) == meaningOf(input) ? nullptr : findNamesake(producer.outputs, input);
        if (namesake != nullptr && findNamesake(consumer.inputs, *output) != nullptr &&
            !std::exchange(reportedSwap, true)) {
            findings
                .add(Check::SwappedLocations, locOf(input),
                     "input '{}' at location {} gets the {} stage's '{}', while '{}' is at location {}", input.name,
                     input.location, stage, output->name, namesake->name, namesake->location)
                .note(locOf(*namesake), "'{}' is declared here", namesake->name);
        }
        if (input.used && !output->used) {
            findings
                .add(Check::UnwrittenOutput, locOf(input), "input '{}' is read, but the {} stage never writes to '{}'",
                     input.name, stage, output->name)
                .note(locOf(*output), "'{}' is declared here", output->name);
        }
        // Vulkan, "Interface Matching": a longer vector matches only with the feature maintenance4.
        if (target.isVulkan() && target.vulkan.minor < 3 && isWider(*output, input)) {
            findings
                .add(Check::WiderOutput, locOf(input),
                     "input '{}' is {}, but the {} stage writes {}; before Vulkan 1.3 that needs VK_KHR_maintenance4",
                     input.name, input.type, stage, output->type)
                .note(locOf(*output), "written here");
        }
    }
}

// Which shader a ray reaches is up to the binding table, and not to locations. So any payload that is sent may fit.
void comparePayloads(std::span<const StageReflection* const> program, const StageReflection& receiver,
                     Findings& findings) {
    for (const ReflectedPayload& incoming : receiver.payloads) {
        if (!incoming.isIncoming) continue;
        std::string sent;
        bool fits = false;
        bool hasFirstStage = false;
        for (const StageReflection* module : program) {
            hasFirstStage |= module->stage == Stage::Task || module->stage == Stage::RayGeneration;
            for (const ReflectedPayload& outgoing : module->payloads) {
                if (outgoing.isIncoming || outgoing.kind != incoming.kind) continue;
                fits |= outgoing.shape == incoming.shape;
                appendItem(
                    sent,
                    formatText("the {} stage's '{}' is {}", describe(module->stage), outgoing.name, outgoing.shape),
                    ", and ");
            }
        }
        // Without the stage that starts it all, this is a library of shaders whose senders are elsewhere.
        if (fits || !hasFirstStage) continue;
        findings.add(Check::Payload, locOf(incoming), "the {} '{}' is {}, but {}", nounFor(incoming.kind),
                     incoming.name, incoming.shape, sent.empty() ? "no stage sends one" : sent);
    }
}

}  // namespace shaderkiln
