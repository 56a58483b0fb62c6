#pragma once

#include <array>
#include <deque>
#include <map>
#include <unordered_map>
#include <vector>

#include "compiler/analysis/block_layout.hpp"
#include "compiler/ast/shader.hpp"
#include "compiler/base/hash_table.hpp"
#include "compiler/spirv/module_builder.hpp"

/// What has been declared so far, in the module and in the open function. Each table is filled by the file of its name.
namespace shaderkiln::spirv {

/// What makes one GLSL type several SPIR-V types. Values have the default; memory may have another.
struct Representation {
    LayoutRules rules;
    spv::ImageFormat format = spv::ImageFormat::Unknown;
    bool isInHeap = false;  ///< A pointer to it has no type.
    bool isTileAttachment = false;
    bool isValue = false;      ///< Of an acceleration structure that is made from an address, and so lies in no memory.
    bool holdsDepth = false;   ///< Of a texture. Translators to other shading languages need to know.
    bool isInvariant = false;  ///< Of a structure, whose members then say so too.

    /// That of one of a structure's members.
    Representation within(const Member& member) const {
        return {.rules = rules.within(member), .isInvariant = isInvariant};
    }

    auto operator<=>(const Representation&) const = default;
};

/// A variable in the module: a pointer, or a value for one that never changes.
struct Binding {
    Id id = 0;
    bool isPointer = true;
    StorageClass storage = StorageClass::Function;
    Representation representation;
};

/// An opaque argument cannot be copied, so a function is emitted once for each set of representations it is given.
struct FunctionInstance {
    const Function* function = nullptr;
    std::vector<Representation> parameters;

    bool operator<(const FunctionInstance& other) const {
        return std::tie(function, parameters) < std::tie(other.function, other.parameters);
    }
};

/// Invariant: `pendingReferences` is empty unless a record is open.
struct TypeTable {
    std::array<Id, scalarCount * 16> numeric{};
    ScalarSet scalars;
    std::map<std::pair<const Record*, Representation>, Id> records;
    std::multimap<uint32_t, const Type*> recordsByName;
    std::map<uint32_t, Id> references;  ///< By name.
    std::deque<const Type*> pendingReferences;
    int openRecords = 0;
};

struct ConstantTable {
    std::map<std::pair<const Value*, Id>, Id> arrays;
    std::array<Id, 3> localSizes{};
    /// The ints and uints that index members and components, which are most of all constants.
    std::array<std::array<Id, 32>, 2> smallIntegers{};
    int depth = 0;  ///< Of the specialization constants that are waiting for the ones that they are made of.
};

struct VariableTable {
    PointerMap<Variable, Binding> globals;
    size_t globalCount = 0;
    Operands interface;
};

/// A number of bytes that may depend on the device's sizes of descriptors.
struct HeapBytes {
    uint32_t known = 0;
    Id computed = 0;  ///< A constant, unless the number is known.
};

/// A type as it lies in a structured heap.
struct HeapType {
    Id id = 0;
    HeapBytes size;
    HeapBytes alignment;
};

struct HeapTable {
    std::map<std::pair<const Record*, LayoutRules>, HeapType> records;
    std::map<spv::BuiltIn, Id> variables;
    std::unordered_map<const Variable*, Id> views;  ///< The type that each array gives to its heap.
};

struct FunctionTable {
    std::map<FunctionInstance, Id> ids;
    std::deque<FunctionInstance> pending;  ///< Called, and not yet emitted.
};

/// The function that is being emitted.
struct FunctionState {
    struct JumpTarget {
        Id label = 0;
        bool reached = false;
    };

    const Function* function = nullptr;
    Words variables;  ///< They belong at the start, but are found along the way.
    Words code;
    Id block = 0;  ///< The open one; 0 where nothing can be reached.
    Id latestResult = 0;
    PointerMap<Variable, Binding> locals;
    std::unordered_map<Id, Id> constantCopies;  ///< Constants that a variable indexes, and so have to be in memory.
    size_t openBranches = 0;  ///< The `if` statements around the open block, and those whose `else` it is in.
    JumpTarget* breakTarget = nullptr;
    JumpTarget* continueTarget = nullptr;
};

}  // namespace shaderkiln::spirv
