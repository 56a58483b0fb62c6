#pragma once

#include <memory>
#include <utility>

#include "compiler/context/workspace.hpp"
#include "compiler/spirv/module_state.hpp"

namespace shaderkiln::spirv {

class DebugInfo;

/// What an operation becomes.
enum class Output : uint8_t {
    Code,       ///< An instruction in the open block.
    Constants,  ///< A specialization constant, outside any function.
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

    TypeTable types;
    ConstantTable constants;
    VariableTable variables;
    HeapTable heaps;
    FunctionTable functions;
    FunctionState body;

    /// Sets the output for as long as it lives. Nothing else does.
    class OutputTo {
    public:
        OutputTo(Emitter& emitter, Output output) : emitter_(emitter), outer_(std::exchange(emitter.output_, output)) {}
        OutputTo(const OutputTo&) = delete;
        OutputTo& operator=(const OutputTo&) = delete;
        ~OutputTo() { emitter_.output_ = outer_; }

    private:
        Emitter& emitter_;
        Output outer_;
    };

    bool buildsConstants() const { return output_ == Output::Constants; }

    const Target& target() const { return options.target; }
    Stage stage() const { return shader.stage(); }
    bool hasSpirv(uint8_t minor) const { return target().hasSpirv(minor); }
    bool usesVulkanMemoryModel() const { return shader.usesVulkanMemoryModel(); }

    /// Whether the module goes to our optimizer next, and so may have the markers of `lang/spelled_out.hpp`.
    bool feedsOptimizer() const {
        return options.isOptimizedLater || (options.optimizer.level != Optimization::None && shader.entryPoint);
    }

    bool usesStorageBufferClass() const {
        return hasSpirv(3) || shader.pragmas.storageBufferClass || shader.hasReferences ||
               shader.dialect.wasRequested(Extension::ARM_tensors);
    }
    /// Whether the latest instruction gave this result, so that nothing else can be using it yet.
    bool isComputed(Id id) const { return id == body.latestResult; }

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
    void markPrecision(Id id, Precision precision);
    void markNonUniform(Id id);
    /// Says where in the source the instructions that follow come from.
    void locate(SourceLoc loc);

    /// For more of something than SPIR-V's universal limits allow.
    void limit(SourceLoc loc, size_t count, size_t most, std::string_view what) {
        if (count <= most) return;
        workspace.diagnostics.fatal(loc ? loc : module.loc(), Diag::SpirvLimit, "SPIR-V allows at most {} {}", most,
                                    what);
    }

private:
    Output output_ = Output::Code;
};

/// A computed value with its GLSL type.
struct Typed {
    Id id = 0;
    const Type* type = nullptr;
};

constexpr bool isReduced(Precision precision) {
    return precision == Precision::Low || precision == Precision::Medium;
}

}  // namespace shaderkiln::spirv
