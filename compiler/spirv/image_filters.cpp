#include "compiler/spirv/image_filters.hpp"

#include "compiler/spirv/expressions.hpp"
#include "compiler/spirv/images.hpp"
#include "compiler/spirv/memory.hpp"
#include "compiler/spirv/places.hpp"
#include "compiler/spirv/types.hpp"

namespace shaderkiln::spirv {
namespace {

/// Loads a texture, a sampler or both in one, and tells the driver what it is for.
Id loadForRole(Emitter& emitter, Place& place, Role role) {
    // The decoration goes on the variable, or for an element of an array on the pointer to it.
    const Id pointer = pointerOf(emitter, place);
    const Id value = load(emitter, place);
    const auto decorate = [&](Decoration decoration) { emitter.module.decorate(pointer, decoration); };
    const bool hasTexture = !place.type->is(TypeKind::Sampler);
    const bool hasSampler = !place.type->is(TypeKind::Texture);
    if (hasTexture && role == Role::Weights) decorate(Decoration::WeightTextureQCOM);
    if (hasTexture && (role == Role::Matched || role == Role::MatchedWindow))
        decorate(Decoration::BlockMatchTextureQCOM);
    if (hasSampler && role == Role::MatchedWindow) decorate(Decoration::BlockMatchSamplerQCOM);
    return value;
}

}  // namespace

Id callImageFilter(Emitter& emitter, const Expr& call) {
    Operands operands;
    std::map<size_t, std::vector<Place>> samplers;
    for (const Expr* argument : call.operands) {
        if (argument->type->isOpaque()) samplers[operands.size()] = placesOfImage(emitter, *argument);
        operands.push_back(argument->type->isOpaque() ? 0 : valueOf(emitter, *argument));
    }
    emitter.locate(call.loc);
    for (auto& [index, places] : samplers) {
        const Expr& argument = call.operand(index);
        Operands parts;
        for (Place& place : places)
            parts.push_back(loadForRole(emitter, place, call.overload().parameters[index].role));
        operands[index] = parts.empty()       ? valueOf(emitter, argument)
                          : parts.size() == 1 ? parts[0].value
                                              : emitter.emit(Op::SampledImage, typeOf(emitter, *argument.type), parts);
        if (argument.isNonUniform) emitter.markNonUniform(operands[index].value);
    }
    return emitter.emit(static_cast<Op>(call.overload().opcode), typeOf(emitter, *call.type), operands);
}

}  // namespace shaderkiln::spirv
