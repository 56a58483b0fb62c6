#pragma once

#include "compiler/spirv/emitter.hpp"

namespace shaderkiln::spirv {

Id typeOf(Emitter& emitter, const Type& type, Representation representation);
/// That of a value.
inline Id typeOf(Emitter& emitter, const Type& type) {
    const bool isPlain = type.isNumeric() && !type.isLongVector();
    const Id known = isPlain ? emitter.types.numeric[numericIndex(type.scalar(), type.rows(), type.columns())] : 0;
    return known != 0 ? known : typeOf(emitter, type, {});
}
Id typeOf(Emitter& emitter, Scalar scalar, uint32_t rows = 1);
/// The image within a combined sampler, or a type that is an image itself.
Id imageTypeOf(Emitter& emitter, Shape shape, Representation representation = {});
/// The constant that gives a sized array its length.
Id lengthOf(Emitter& emitter, const Type& array);
/// `length` is 0 for an array without one, and `stride` for one that is not laid out.
Id stridedArrayOf(Emitter& emitter, Id element, Id length, uint32_t stride);
Id pointerTo(Emitter& emitter, StorageClass storage, Id pointee);
Id untypedPointer(Emitter& emitter, StorageClass storage);
/// The structure that some instructions return two values in.
Id pairOf(Emitter& emitter, Id first, Id second);
/// Declares that 8- and 16-bit components of this type are computed with, and not only stored.
void useArithmeticOfParts(Emitter& emitter, const Type& type);
inline void useArithmetic(Emitter& emitter, const Type& type) {
    if (!type.isNumeric() || bitWidth(type.scalar()) < 32) useArithmeticOfParts(emitter, type);
}
/// Declares that they are stored there.
void useStorage(Emitter& emitter, const Type& type, StorageClass storage, Storage declared);
/// Completes what the two above have not settled.
void finishTypes(Emitter& emitter);

}  // namespace shaderkiln::spirv
