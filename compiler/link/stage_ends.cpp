#include "compiler/link/stage_ends.hpp"

#include "compiler/analysis/interface_layout.hpp"
#include "compiler/ast/shader.hpp"

namespace shaderkiln {
namespace {

std::string layoutText(const Type& type) {
    if (type.isArray()) return formatText("{}[{}]", layoutText(*type.element), type.length());
    if (!type.isRecord()) return nameOf(type);
    std::string members;
    for (const Member& member : type.members()) appendItem(members, layoutText(*member.type));
    return '{' + members + '}';
}

StageEnds::End endOf(const Varying& varying, bool used) {
    const Type& type = *varying.type;
    const Qualifiers& qualifiers = *varying.qualifiers;
    const bool isVector = type.isScalarOrVector() && !type.isLongVector();
    return {varying.location.value_or(0), qualifiers.layout[LayoutKey::Component],
            formatText("{} {} {}", isVector ? std::string(nameOf(type.scalar())) : layoutText(type),
                       qualifiers.has(Flag::Patch), qualifiers.has(Flag::PerPrimitive)),
            isVector ? type.rows() : 0, used};
}

std::string sizesOf(const Variable& builtin) {
    std::string sizes;
    const auto add = [&](Name name, const Type& type) {
        if (!type.isArray()) return;
        const ArraySize& size = *type.size;
        if (size.length != 0 || size.impliedLength != 0 || size.indexedDynamically || size.atRunTime)
            sizes += formatText("{} {} {} {} {};", name, size.length, size.impliedLength, size.indexedDynamically,
                                size.atRunTime);
    };
    if (!builtin.isBlock()) {
        add(builtin.name, *builtin.type);
        return sizes;
    }
    for (const Member& member : builtin.type->innermost().members()) add(member.name, *member.type);
    return sizes;
}

}  // namespace

StageEnds endsOf(const Shader& shader) {
    StageEnds ends{.isComplete = !shader.passesThrough};
    for (const Variable* variable : shader.globals) {
        if (!variable->isVarying()) continue;
        const bool isInput = variable->qualifiers.storage == Storage::In;
        if (isInput && variable->qualifiers.intrinsics) continue;
        for (const Varying& varying : varyingsOf(*variable, shader.stage())) {
            ends.isComplete &= varying.location.has_value();
            (isInput ? ends.inputs : ends.outputs).push_back(endOf(varying, variable->used));
        }
    }
    for (const Variable* builtin : shader.builtins) {
        if (!builtin->qualifiers.isInterface()) continue;
        (builtin->qualifiers.storage == Storage::In ? ends.builtinInputs : ends.builtinOutputs)
            .push_back({std::string(builtin->interfaceName().text()), sizesOf(*builtin)});
    }
    return ends;
}

bool fitAsTheyAre(const StageEnds& producer, const StageEnds& consumer) {
    const auto isFed = [&](const StageEnds::End& input) {
        const auto output = std::ranges::find_if(producer.outputs, [&](const StageEnds::End& candidate) {
            return candidate.location == input.location && candidate.component == input.component;
        });
        return output == producer.outputs.end() ? !input.used
                                                : output->type == input.type && output->rows >= input.rows;
    };
    const auto agrees = [&](const StageEnds::Builtin& input) {
        return std::ranges::none_of(producer.builtinOutputs, [&](const StageEnds::Builtin& output) {
            return output.name == input.name && output.sizes != input.sizes;
        });
    };
    return producer.isComplete && consumer.isComplete && std::ranges::all_of(consumer.inputs, isFed) &&
           std::ranges::all_of(consumer.builtinInputs, agrees);
}

}  // namespace shaderkiln
