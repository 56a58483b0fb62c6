// `ast` is the one typed tree, which `sema` builds and all later phases read. It holds meaning: conversions are
// explicit, and constants are folded. Its nodes lie in the compilation's arena, and no destructor runs for them.

#pragma once

#include <array>
#include <functional>
#include <map>
#include <variant>
#include <vector>

#include "compiler/ast/stmt.hpp"
#include "compiler/base/hash.hpp"
#include "compiler/context/options.hpp"
#include "compiler/lang/dialect.hpp"
#include "compiler/lang/resource_limits.hpp"
#include "compiler/preprocess/pragmas.hpp"

namespace shaderkiln {

struct Function {
    struct Call {
        Function* callee = nullptr;
        SourceLoc loc;
    };

    Name name;
    SourceLoc loc;
    SourceLoc end;   ///< Of the parameters.
    SourceLoc unit;  ///< The start of the unit that declares it.
    bool hasPrototype = false;
    bool mentionsPrecise = false;  ///< In its body.
    /// It stands for all the functions of a subroutine type, which are its `calls`.
    bool isSubroutineType = false;
    const Type* returnType = nullptr;
    Qualifiers returnQualifiers;
    std::span<Variable*> parameters;
    Attributes attributes;
    const BlockStmt* body = nullptr;
    std::span<const Call> calls;
    Function* nextOverload = nullptr;
    Function* definedElsewhere = nullptr;  ///< In another unit of the stage.

    bool needsBody() const { return !isSubroutineType && !instruction(); }
    const Function& definition() const { return definedElsewhere ? *definedElsewhere : *this; }
    /// The instruction that stands in for a body, or null.
    const Intrinsic* instruction() const { return returnQualifiers.findIntrinsic(Keyword::SpirvInstruction); }
};

bool sameParameterTypes(const Function& left, const Function& right, TypeMatch match);
/// Equal for two lists of the same types, in either sense, after the same name.
class SignatureHash {
public:
    explicit SignatureHash(Name name) { hash_.add(name.id()); }
    void add(const Type& type);
    uint32_t value() const { return hash_.value(); }

private:
    WordHash hash_;
};

uint32_t hashOfSignature(const Function& function);
/// "name(type, type)"
std::string signatureOf(const Function& function);

struct ModeSetting {
    const lang::ModeInfo* info = nullptr;
    uint32_t value = 0;
    SourceLoc loc;

    explicit operator bool() const { return info != nullptr; }
    bool agreesWith(const ModeSetting& other) const { return info == other.info && value == other.value; }
    /// As written: "triangles" or "max_vertices = 3".
    std::string text() const;
};

/// A transform-feedback buffer's `xfb_stride`.
struct FeedbackStride {
    uint32_t bytes = 0;
    SourceLoc loc;
};

struct Shader;

/// Something that the language allows, and that SPIR-V cannot express. The linker reports it if the code is reached.
struct DeferredError {
    /// For one that depends on the stage as a whole: whether it stands.
    using Condition = std::function<bool(const Shader& linked)>;

    const Function* function = nullptr;  ///< Null in the initializer of a global.
    SourceLoc loc;
    Diag id = Diag::Unsupported;
    std::string message;
    Condition condition;
};

/// One unit, or after linking all the units of one stage.
struct Shader {
    /// A function's definition, or the initializers of globals.
    using Item = std::variant<Function*, const DeclarationStmt*>;

    Dialect dialect;
    Pragmas pragmas;
    SourceLoc start;
    SourceLoc end;                             ///< Of the first unit.
    std::vector<const Inclusion*> inclusions;  ///< The sources, and all that they include.
    std::vector<MacroOption> recordedMacros;   ///< For the debug information.
    std::vector<Item> items;
    /// Those that the shader declares or redeclares, in order, constants included.
    std::vector<Variable*> globals;
    /// The built-in variables that it mentions, in order.
    std::vector<Variable*> builtins;
    std::vector<Variable*> mergedVariables;  ///< Those of later units that are the same as one above.
    std::vector<const Type*> unsizedArrays;  ///< Of local variables and references, for the linker to size.
    bool mentionsPrecise = false;
    bool hasPreciseOutsideBodies = false;  ///< Something that several functions can see is `precise`.
    bool needsVulkanMemoryModel = false;   ///< For something that SPIR-V allows under that model only.
    bool hasReferences = false;
    bool passesThrough = false;  ///< A geometry shader that hands its primitive on as it is.
    bool usesStreams = false;    ///< It names a vertex stream other than 0, or emits to one by its number.
    std::vector<Function::Call> callsOutsideFunctions;
    std::vector<DeferredError> deferredErrors;
    std::array<ModeSetting, modeGroupCount> modes;
    std::vector<const Intrinsic*> executionModes;
    const Variable* enablesMicromaps = nullptr;  ///< gl_EnableOpacityMicromapEXT, if its extension is requested.
    /// The built-in constants that it names, and whose value takes a capability, as a ray flag may.
    std::vector<const lang::VariableInfo*> constantsWithNeeds;
    bool capturesFeedback = false;
    std::map<uint32_t, FeedbackStride> feedbackStrides;
    Function* entryPoint = nullptr;  ///< Set by the linker.

    Stage stage() const { return dialect.stage(); }
    const ModeSetting& mode(ModeGroup group) const { return modes[indexOf(group)]; }
    /// NVIDIA's forms of the mesh and ray stages have their own execution models or capabilities.
    bool usesVendorMeshes() const {
        // `#extension all` enables both forms, or before SPIR-V 1.4 only this one.
        const bool isOnlyForm =
            dialect.isEnabled(Extension::NV_mesh_shader) && !dialect.isEnabled(Extension::EXT_mesh_shader);
        return dialect.wasRequested(Extension::NV_mesh_shader) || isOnlyForm;
    }
    bool usesVendorRays() const { return dialect.wasRequested(Extension::NV_ray_tracing); }
    bool usesVulkanMemoryModel() const { return pragmas.vulkanMemoryModel || needsVulkanMemoryModel; }
    bool hasDerivatives() const { return stage() == Stage::Fragment || mode(ModeGroup::Derivatives); }
    /// Along an axis from 0 to 2.
    uint32_t localSize(size_t axis) const;
    const ModeSetting& localSizeId(size_t axis) const { return modes[indexOf(ModeGroup::LocalSizeIdX) + axis]; }
    bool hasLocalSizeId() const { return localSizeId(0) || localSizeId(1) || localSizeId(2); }
};

/// A function's body, or the declaration.
const Stmt& codeOf(const Shader::Item& item);

// Vulkan, VUID-StandaloneSpirv-None-07321 and -04640
constexpr bool hasMemoryScope(Stage stage, spv::Scope scope) {
    if (scope == spv::Scope::Workgroup) return workgroupStages.has(stage) || stage == Stage::TessControl;
    return scope != spv::Scope::ShaderCallKHR || rayStages.has(stage);
}

/// Whether the outermost dimension of an input or output counts the vertices or primitives that the stage sees.
bool isArrayedInterface(const Qualifiers& qualifiers, Stage stage);
/// The size that the shader's layout gives that dimension; 0 while it has not said.
uint32_t arrayedLength(const Shader& shader, const Variable& variable, const ResourceLimits& limits);
/// Its type without that dimension.
const Type& perVertexType(const Variable& variable, Stage stage);

}  // namespace shaderkiln
