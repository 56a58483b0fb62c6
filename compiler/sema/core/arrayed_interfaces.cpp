#include "compiler/sema/core/arrayed_interfaces.hpp"

namespace shaderkiln {

void sizeArrayedInterface(Checker& checker, const Variable& variable, SourceLoc loc) {
    if (!variable.type->isArray() || !isArrayedInterface(variable.qualifiers, checker.stage())) return;
    const uint32_t required = arrayedLength(checker.shader, variable, checker.workspace.options.limits);
    ArraySize& size = *variable.type->size;
    const Name name = variable.name ? variable.name : variable.interfaceName();
    if (required == 0) {
        // The layout is still to come, but all sizes will have to agree with it.
        const auto disagrees = [&](const Variable* other) {
            return other->type->isArray() && other->qualifiers.storage == variable.qualifiers.storage &&
                   isArrayedInterface(other->qualifiers, checker.stage()) && !other->type->isUnsizedArray() &&
                   other->type->length() != size.length;
        };
        if (size.length != 0 && checker.stage() != Stage::Mesh &&
            std::ranges::any_of(checker.shader.globals, disagrees)) {
            checker.error(loc, Diag::ArraySize, "'{}' has another number of vertices than an earlier declaration",
                          name);
        }
    } else if (size.length == 0 && size.impliedLength > required) {
        checker.error(loc, Diag::ArraySize, "'{}' has {} elements, but index {} has been used", name, required,
                      size.impliedLength - 1);
    } else if (size.length != 0 && size.length != required &&
               (checker.stage() != Stage::Fragment || size.length > required)) {
        checker.error(loc, Diag::ArraySize, "'{}' must have {} elements, not {}; leave the size out", name, required,
                      size.length);
    }
    if (size.length == 0) size.length = required;
}

void sizeArrayedInterfaces(Checker& checker, SourceLoc loc) {
    for (const auto* variables : {&checker.shader.globals, &checker.shader.builtins}) {
        for (const Variable* variable : *variables) sizeArrayedInterface(checker, *variable, loc);
    }
}

uint32_t viewCount(const Checker& checker) {
    return static_cast<uint32_t>(std::max(checker.limit(Limit::MaxMeshViewCountNV), 1));
}

void sizeViewDimension(Checker& checker, const Type& type, Name name, SourceLoc loc) {
    if (type.isUnsizedArray()) type.size->length = viewCount(checker);
    if (!type.isError() && (!type.isArray() || type.length() != viewCount(checker)))
        checker.error(loc, Diag::ArraySize, "'{}' needs a dimension of gl_MaxMeshViewCountNV for its views", name);
}

}  // namespace shaderkiln
