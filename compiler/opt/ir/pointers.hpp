#pragma once

#include "compiler/opt/ir/module.hpp"

namespace shaderkiln::opt {

/// Memories that cannot overlap, and that the optimizer keeps track of.
enum class Space : uint8_t {
    Invocation,  ///< Local, private and output variables.
    Buffers,     ///< Any two may be the same memory, since the application binds them.
    Other,
};

inline Space spaceOf(const Module& module, Id pointer) {
    switch (module.typeOf(pointer).storage) {
        case StorageClass::Function:
        case StorageClass::Private:
        case StorageClass::Output: return Space::Invocation;
        case StorageClass::Uniform:
        case StorageClass::StorageBuffer:
        case StorageClass::PhysicalStorageBuffer: return Space::Buffers;
        default: return Space::Other;
    }
}

/// The pointer that the access chains start from.
inline Id rootOf(const Module& module, Id pointer) {
    while (module[pointer].op == Op::AccessChain) pointer = module[pointer][0];
    return pointer;
}

/// Of a pointer that is no access chain, or a chain on one that is none.
inline std::span<const Operand> indicesOf(const Instruction& pointer) {
    return pointer.op == Op::AccessChain ? pointer.operands().subspan(1) : std::span<const Operand>();
}

/// The `MemoryAccess` bits of a load or store.
inline uint32_t accessMaskOf(const Instruction& access) {
    const size_t position = access.op == Op::Load ? 1 : 2;
    return access.count > position ? access.word(position) : 0;
}

/// A variable that nothing but the module's own code can see, and only under this name.
inline bool isInternalVariable(const Instruction& root) {
    if (root.op != Op::Variable) return false;
    const auto storage = root.as<StorageClass>(0);
    return !root.flags.hasAny({Flag::External, Flag::Decorated, Flag::Volatile, Flag::Coherent}) &&
           (storage == StorageClass::Function || storage == StorageClass::Private ||
            storage == StorageClass::Workgroup);
}

/// One of those that each invocation has for itself.
inline bool isPrivateVariable(const Instruction& root) {
    return isInternalVariable(root) && root.as<StorageClass>(0) != StorageClass::Workgroup;
}

}  // namespace shaderkiln::opt
