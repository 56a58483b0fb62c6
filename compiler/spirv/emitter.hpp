#pragma once

#include <deque>
#include <map>
#include <memory>
#include <unordered_map>

#include "compiler/analysis/block_layout.hpp"
#include "compiler/ast/shader.hpp"
#include "compiler/spirv/module_builder.hpp"
#include "compiler/workspace.hpp"

namespace shaderkiln::spirv {

class DebugInfo;

/// What makes one GLSL type several SPIR-V types. Values have the default; memory may have another.
struct Representation {
    LayoutRules rules;
    spv::ImageFormat format = spv::ImageFormat::Unknown;
    bool isInHeap = false;     ///< A pointer to it has no type.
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
    std::unordered_map<const Variable*, Binding> locals;
    std::unordered_map<Id, Id> constantCopies;  ///< Constants that a variable indexes, and so have to be in memory.
    size_t openBranches = 0;  ///< The `if` statements around the open block, and those whose `else` it is in.
    JumpTarget* breakTarget = nullptr;
    JumpTarget* continueTarget = nullptr;
};

/// The state of generating one module. As with the checker, the work is done by free functions, one topic to a file.
/// Everything is declared on first use, starting from the interface and `main`, so unreachable code leaves no trace.
struct Emitter {
    Emitter(Workspace& sharedWorkspace, const Shader& linked);
    Emitter(const Emitter&) = delete;
    Emitter& operator=(const Emitter&) = delete;
    ~Emitter();

    Workspace& workspace;
    const CompileOptions& options;
    const Shader& shader;
    ModuleBuilder module;
    BlockLayout layouts;
    std::unique_ptr<DebugInfo> debug;  ///< Null without debug information.

    std::array<Id, size_t{scalarCount} * 16> numericTypes{};
    std::map<std::pair<const Record*, Representation>, Id> recordTypes;
    std::multimap<uint32_t, const Type*> recordsByName;
    std::map<uint32_t, Id> referenceTypes;  ///< By name.
    std::deque<const Type*> pendingReferences;
    EnumSet<Scalar, uint16_t> declaredScalars;
    int openRecords = 0;

    std::unordered_map<const Variable*, Binding> globals;
    size_t globalCount = 0;
    std::map<spv::BuiltIn, Id> heaps;
    std::unordered_map<const Variable*, Id> heapViews;  ///< The type that each array gives to its heap.
    std::map<std::pair<const Value*, Id>, Id> compositeConstants;
    std::array<Id, 3> localSizes{};
    Id latestComputed = 0;
    Operands interface;
    std::map<FunctionInstance, Id> functions;
    std::deque<FunctionInstance> pendingFunctions;
    FunctionState body;
    bool specializing = false;  ///< Operations become specialization constants instead of code.
    int specializationDepth = 0;

    const Target& target() const { return options.target; }
    Stage stage() const { return shader.stage(); }
    bool hasSpirv(uint8_t minor) const { return target().hasSpirv(minor); }
    bool usesVulkanMemoryModel() const { return shader.pragmas.vulkanMemoryModel || shader.needsVulkanMemoryModel; }

    bool hasDerivatives() const { return stage() == Stage::Fragment || shader.mode(ModeGroup::Derivatives); }

    bool usesStorageBufferClass() const {
        return hasSpirv(3) || shader.pragmas.storageBufferClass || shader.hasReferences;
    }
    /// Whether the latest instruction gave this result, so that nothing else can be using it yet.
    bool isComputed(Id id) const { return id == latestComputed; }

    /// An instruction with a result.
    Id emit(Op op, Id type, const Operands& operands);
    /// An instruction without one.
    void perform(Op op, const Operands& operands = {});
    Id emitExtended(spv::Std450 op, Id type, const Operands& operands);

    /// Writes what has to come before an instruction. `emit` and `perform` do so themselves.
    void prepareFor(Op op);

    /// Ends the open block, if there is one.
    void terminate(Op op, const Operands& operands = {});
    void openBlock(Id label);

    void name(Id id, std::string_view text);
    void relax(Id id, Precision precision);
    void markNonUniform(Id id);
    /// Says where in the source the instructions that follow come from.
    void locate(SourceLoc loc);

    template <typename... Args>
    [[noreturn]] void refuse(SourceLoc loc, Pattern<Args...> pattern, const Args&... arguments) {
        workspace.diagnostics.fatal<Args...>(loc ? loc : module.loc(), Diag::Unsupported, pattern, arguments...);
    }

    /// For more of something than SPIR-V's universal limits allow.
    void limit(SourceLoc loc, size_t count, size_t most, std::string_view what) {
        if (count <= most) return;
        workspace.diagnostics.fatal(loc ? loc : module.loc(), Diag::SpirvLimit, "SPIR-V allows at most {} {}", most,
                                    what);
    }
};

constexpr bool isRelaxed(Precision precision) {
    return precision == Precision::Low || precision == Precision::Medium;
}

}  // namespace shaderkiln::spirv
