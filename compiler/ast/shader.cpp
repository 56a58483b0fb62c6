#include "compiler/ast/shader.hpp"

namespace shaderkiln {

bool sameParameterTypes(const Function& left, const Function& right, TypeMatch match) {
    return std::ranges::equal(left.parameters, right.parameters,
                              [&](const Variable* a, const Variable* b) { return sameType(*a->type, *b->type, match); });
}

std::string signatureOf(const Function& function) {
    std::string parameters;
    for (const Variable* parameter : function.parameters) appendItem(parameters, nameOf(*parameter->type));
    return formatText("{}({})", function.name, parameters);
}

std::string ModeSetting::text() const {
    return info->takesValue ? formatText("{} = {}", info->name.view(), value) : std::string(info->name.view());
}

uint32_t Shader::localSize(size_t axis) const {
    const ModeSetting& setting = modes[indexOf(ModeGroup::LocalSizeX) + axis];
    return setting ? setting.value : 1;
}

bool isArrayedInterface(const Qualifiers& qualifiers, Stage stage) {
    if (!qualifiers.isInterface() || qualifiers.has(Flag::Patch)) return false;
    const bool isInput = qualifiers.storage == Storage::In;
    switch (stage) {
        case Stage::TessControl: return true;
        case Stage::TessEvaluation:
        case Stage::Geometry: return isInput;
        case Stage::Mesh: return !isInput;
        case Stage::Fragment: return isInput && qualifiers.has(Flag::PerVertex);
        default: return false;
    }
}

const Type& perVertexType(const Variable& variable, Stage stage) {
    const Type& type = *variable.type;
    return type.isArray() && isArrayedInterface(variable.qualifiers, stage) ? *type.element : type;
}

}  // namespace shaderkiln
