#include "compiler/compat/linker_objects.hpp"

#include <algorithm>

namespace shaderkiln::dump {
namespace {

/// The place in a unit's main file: included text counts as being at its directive.
SourceLoc outermost(const SourceMap& sources, SourceLoc loc) {
    while (loc && sources.position(loc).inclusion->includedAt) loc = sources.position(loc).inclusion->includedAt;
    return loc;
}

/// Whether the shader, by using a built-in, gives it or one of its members a size.
bool isSizedByUse(const Variable& variable) {
    const auto isUnsized = [](const lang::VariableInfo* info) {
        return info->array == lang::VariableInfo::Array::Unsized;
    };
    return isUnsized(variable.builtin) || (variable.type->is(TypeKind::Block) &&
                                           std::ranges::any_of(variable.type->members(), isUnsized, &Member::builtin));
}

/// A built-in that is listed whether or not the shader mentions it; null if the dialect lacks it.
Variable* standIn(const Shader& shader, NameTable& names, Arena& arena, std::string_view spelling, SourceLoc loc) {
    const Name name = names.intern(spelling);
    for (const lang::Word& word : wordsOf(name)) {
        if (word.kind != lang::WordKind::Variable || !shader.dialect.allows(*word.gate)) continue;
        const auto& info = word.row<lang::VariableInfo>();
        const Qualifiers qualifiers{.storage = info.storage,
                                    .precision = shader.dialect.isEs() ? info.precision : Precision::None};
        return arena.make(Variable{.name = name,
                                   .loc = loc,
                                   .type = typeWithShape(arena, *info.shape),
                                   .qualifiers = qualifiers,
                                   .builtin = &info});
    }
    return nullptr;
}

/// Listed where the shader first states a size.
const Variable* workgroupSize(const Shader& shader, NameTable& names, Arena& arena) {
    SourceLoc first;
    const std::span<Value> sizes = arena.array<Value>(3);
    bool isSpecialized = false;
    for (size_t axis = 0; axis < sizes.size(); ++axis) {
        sizes[axis] = Value::ofInteger(shader.localSize(axis), Scalar::Uint);
        isSpecialized = isSpecialized || shader.localSizeId(axis);
        for (const ModeSetting* mode :
             {&shader.modes[indexOf(ModeGroup::LocalSizeX) + axis], &shader.localSizeId(axis)}) {
            if (*mode && (!first || mode->loc < first)) first = mode->loc;
        }
    }
    Variable* variable = first ? standIn(shader, names, arena, "gl_WorkGroupSize", first) : nullptr;
    if (!variable) return nullptr;
    variable->isSpecialized = isSpecialized;
    variable->value =
        arena.make(Expr{.kind = ExprKind::Constant, .type = variable->type, .payload = std::span<const Value>(sizes)});
    return variable;
}

}  // namespace

std::vector<const Variable*> linkerObjects(const Shader& shader, const SourceMap& sources, Arena& arena) {
    std::vector<const Variable*> objects(shader.globals.begin(), shader.globals.end());
    for (const Variable* variable : shader.builtins) {
        if (isSizedByUse(*variable) && std::ranges::count(objects, variable) == 0) objects.push_back(variable);
    }
    NameTable names(arena);
    objects.push_back(workgroupSize(shader, names, arena));
    if (shader.stage() == Stage::Vertex) {
        objects.push_back(standIn(shader, names, arena, "gl_VertexID", shader.end));
        objects.push_back(standIn(shader, names, arena, "gl_InstanceID", shader.end));
    }
    std::erase(objects, nullptr);
    std::ranges::stable_sort(objects, {}, [&](const Variable* variable) { return outermost(sources, variable->loc); });
    return objects;
}

}  // namespace shaderkiln::dump
