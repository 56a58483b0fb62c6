#include "plugin/compat/dropin/glslang_values.hpp"

#include "plugin/base/text.hpp"
#include "plugin/compat/dropin/common.hpp"

namespace shaderkiln::glslang_values {
namespace {

uint32_t numberIn(const Arguments& arguments) {
    return arguments.require(parseInteger<uint32_t>(arguments.value()));
}

uint32_t takeNumber(Arguments& arguments) {
    arguments.takeValue();
    return numberIn(arguments);
}

bool numberFollows(const Arguments& arguments) {
    return parseInteger<uint32_t>(arguments.peek()).has_value();
}

}  // namespace

void shiftBindings(CompileOptions& options, ResourceClass resources, Arguments& arguments) {
    const std::optional<Stage> stage = takeStage(arguments);
    BindingShift shift{resources, numberIn(arguments), stage};
    if (numberFollows(arguments)) shift.set = takeNumber(arguments);
    options.bindingShifts.push_back(shift);
    while (numberFollows(arguments)) {
        shift.base = takeNumber(arguments);
        shift.set = takeNumber(arguments);
        options.bindingShifts.push_back(shift);
    }
}

void setResourceSet(CompileOptions& options, Arguments& arguments) {
    const std::optional<Stage> only = takeStage(arguments);
    if (only && !parseInteger<uint32_t>(arguments.value())) return skipRegisters(arguments);
    for (size_t index = 0; index < stageCount; ++index) {
        const auto stage = static_cast<Stage>(index);
        if (only.value_or(stage) == stage) options.defaultSets[stage] = numberIn(arguments);
    }
}

void setUniformLocation(CompileOptions& options, Arguments& arguments) {
    const std::vector<std::string_view> parts = split(arguments.value(), ':');
    if (parts.size() != 2) arguments.refuseValue();
    options.uniformLocations[std::string(parts[0])] = arguments.require(parseInteger<uint32_t>(parts[1]));
}

void setDefaultUniformBlock(CompileOptions& options, Arguments& arguments) {
    options.relaxedRules.uniforms = {std::string(arguments.value()), takeNumber(arguments), takeNumber(arguments)};
}

void setAtomicCounterBlock(CompileOptions& options, Arguments& arguments) {
    options.relaxedRules.counters = {std::string(arguments.value()), takeNumber(arguments)};
}

void setBlockStorage(CompileOptions& options, Arguments& arguments) {
    BlockStorage& storage = options.relaxedRules.storageByBlock[std::string(arguments.value())];
    const std::string_view word = arguments.takeValue();
    if (word != "uniform" && word != "buffer" && word != "push_constant") arguments.refuseValue();
    using enum BlockStorage;
    storage = word == "uniform" ? Uniform : word == "buffer" ? Buffer : PushConstant;
}

}  // namespace shaderkiln::glslang_values
