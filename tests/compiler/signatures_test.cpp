// Calls every built-in signature of the definition files, in a seeded choice of stage and target.

#include <random>

#include "compiler/ast/type.hpp"
#include "compiler/base/hash.hpp"
#include "compiler/lang/dialect.hpp"
#include "tests/compiler/harness.hpp"

namespace shaderkiln::tests {
namespace {

constexpr std::string_view cooperativeDeclarations = R"(
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_cooperative_matrix : require
#define MATRIX(use) coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUse##use>
layout(binding = 0) buffer Memory { float memory[]; };
MATRIX(A) a; MATRIX(B) b; MATRIX(Accumulator) c;
coopmat<float, gl_ScopeSubgroup, 64, 8, gl_MatrixUseA> rows;
float row[8];
float add(const float x, const float y) { return x + y; }
float element(const uint row, const uint column, const float x) { return x; }
)";

constexpr std::string_view vendorMatrixDeclarations = R"(
#extension GL_NV_cooperative_matrix : require
fcoopmatNV<32, gl_ScopeSubgroup, 16, 16> square;
)";

constexpr std::string_view vectorDeclarations = R"(
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(binding = 0) buffer Memory { highp float memory[]; };
coopvecNV<float16_t, 1> single;
)";

constexpr std::string_view tensorDeclarations = R"(
layout(binding = 0) uniform tensorARM<uint, 1> tensor;
highp uint position[1], texel;
)";

/// What the definitions leave to a hook: the arguments for the `any` parameters, and then any further ones.
const std::map<std::string_view, std::vector<std::string_view>> openArguments = {
    {"coopMatLoad", {"a", "memory"}},
    {"coopMatStore", {"a", "memory"}},
    {"coopMatMulAdd", {"a", "b", "c"}},
    {"coopMatLoadTensorNV", {"a", "memory", "createTensorLayoutNV(1)"}},
    {"coopMatStoreTensorNV", {"a", "memory", "createTensorLayoutNV(1)"}},
    {"coopMatReduceNV", {"c", "c", "add"}},
    {"coopMatPerElementNV", {"c", "c", "element"}},
    {"coopMatTransposeNV", {"b", "c"}},
    {"setTensorLayoutBlockSizeNV", {"createTensorLayoutNV(1)", "4"}},
    {"setTensorLayoutDimensionNV", {"createTensorLayoutNV(1)", "4"}},
    {"setTensorLayoutStrideNV", {"createTensorLayoutNV(1)", "4"}},
    {"setTensorLayoutClampValueNV", {"createTensorLayoutNV(1)", "4"}},
    {"sliceTensorLayoutNV", {"createTensorLayoutNV(1)", "0", "4"}},
    {"setTensorViewDimensionsNV", {"createTensorViewNV(1)", "4"}},
    {"setTensorViewStrideNV", {"createTensorViewNV(1)", "4"}},
    {"setTensorViewClipNV", {"createTensorViewNV(1)", "0", "4", "0", "4"}},
    {"saturatedConvertEXT", {"narrow", "wide"}},
    {"coopMatLoadNV", {"square", "memory"}},
    {"coopMatStoreNV", {"square", "memory"}},
    {"coopMatMulAddNV", {"square", "square", "square"}},
    {"vectorToCoopmatQCOM", {"row", "rows"}},
    {"coopmatToVectorQCOM", {"rows", "row"}},
    {"bitcastQCOM", {"row", "row"}},
    {"extractSubArrayQCOM", {"row", "row"}},
    {"coopVecMatMulNV", {"single", "single", "memory"}},
    {"coopVecMatMulAddNV", {"single", "single", "memory", "memory"}},
    {"coopVecLoadNV", {"single", "memory"}},
    {"coopVecStoreNV", {"single", "memory"}},
    {"coopVecOuterProductAccumulateNV", {"single", "single", "memory"}},
    {"coopVecReduceSumAccumulateNV", {"single", "memory"}},
    {"tensorReadARM", {"tensor", "position", "texel"}},
    {"tensorWriteARM", {"tensor", "position", "texel"}},
    {"tensorSizeARM", {"tensor"}},
    {"coopMatGetCoordinateEXT", {"c"}},
    {"coopMatReduceEXT", {"c", "c", "add"}},
    {"coopMatPerElementEXT", {"c", "c", "element"}},
    {"coopMatTransposeEXT", {"b", "c"}},
    {"packFloat8xfe2m1EXT", {"unpackFloat8xfe2m1EXT(1u)"}},
    {"packFloat16xfe2m1EXT", {"unpackFloat16xfe2m1EXT(uvec2(1))"}},
    {"packFloat8xfe3m2EXT", {"unpackFloat8xfe3m2EXT(u16vec3(1))"}},
    {"packFloat16xfe3m2EXT", {"unpackFloat16xfe3m2EXT(uvec3(1))"}},
    {"packFloat8xfe2m3EXT", {"unpackFloat8xfe2m3EXT(u16vec3(1))"}},
    {"packFloat16xfe2m3EXT", {"unpackFloat16xfe2m3EXT(uvec3(1))"}},
};

std::string_view layoutOf(Stage stage) {
    switch (stage) {
        case Stage::TessControl: return "layout(vertices = 3) out;";
        case Stage::TessEvaluation: return "layout(triangles) in;";
        case Stage::Geometry: return "layout(points) in; layout(points, max_vertices = 1) out;";
        case Stage::Mesh: return "layout(points, max_vertices = 1, max_primitives = 1) out;";
        default: return "";
    }
}

std::string_view formatFor(Scalar scalar) {
    if (bitWidth(scalar) == 64) return isSigned(scalar) ? "r64i" : "r64ui";
    return isSigned(scalar) ? "r32i" : isUnsigned(scalar) ? "r32ui" : "r32f";
}

/// A shader that calls one overload.
class CallShader {
public:
    CallShader(const lang::Overload& overload, const Dialect& dialect) : overload_(overload), dialect_(dialect) {
        enable(*overload.gate);
        const auto open = openArguments.find(name());
        if (open != openArguments.end()) open_ = open->second;
        for (const lang::Parameter& parameter : overload.parameters) appendItem(arguments_, argumentFor(parameter));
        for (const std::string_view further : open_) appendItem(arguments_, further);
        addSurroundings();
    }

    /// Whether the dialect has the function and all of its types.
    bool isPossible() const { return possible_; }

    std::string text() const {
        const LanguageVersion version = dialect_.version();
        const bool isCompatibility = version.profile == Profile::Compatibility;
        const std::string_view profile = isCompatibility ? "compatibility" : dialect_.atLeast(0, 300) ? "es" : "";
        return formatText("#version {} {}\n{}{}\n{}\nvoid {}() {{ {} {}({}); {} }}\n", version.number, profile,
                          extensions_, layoutOf(dialect_.stage()), globals_,
                          isForUnreachedCode_ ? "main() {} void unreached" : "main", before_, name(), arguments_,
                          after_);
    }

private:
    std::string_view name() const { return overload_.lowering->name.view(); }

    void enable(Feature feature) {
        for (const Extension extension : lang::infoOf(feature).extensions) {
            if (dialect_.has(feature) || !dialect_.supports(extension)) continue;
            dialect_.setBehavior(extension, ExtensionBehavior::Enable);
            extensions_ += formatText("#extension {} : require\n", lang::infoOf(extension).name.view());
            possible_ = possible_ && dialect_.target().spirv.minor >= lang::infoOf(extension).minimumSpirv;
        }
    }

    void enable(const lang::Gate& gate) {
        possible_ = possible_ && gate.stages.has(dialect_.stage());
        for (const Feature feature : gate.features) {
            enable(feature);
            // SPIR-V cannot express these. They are known so that a function which is never called may use them.
            const bool isInexpressible = feature == Feature::WideDerivatives;
            isForUnreachedCode_ = isForUnreachedCode_ || isInexpressible;
            possible_ = possible_ && (dialect_.has(feature) || isInexpressible);
        }
    }

    std::string typeFor(const Shape& shape) {
        const std::string type = nameOf(shape);
        if (shape.dim == Dim::Rect && shape.kind != TypeKind::Texture && dialect_.target().isVulkan())
            possible_ = false;
        const lang::Gate* closest = nullptr;
        for (const lang::Word& word : lang::findWords(type, hashName(type))) {
            if (word.kind != lang::WordKind::Type) continue;
            if (!closest || dialect_.availability(*word.gate) > dialect_.availability(*closest)) closest = &*word.gate;
        }
        if (closest) enable(*closest);
        if (shape.scalar == Scalar::Float16) enable(Feature::Float16Arithmetic);
        if (isInteger(shape.scalar) && bitWidth(shape.scalar) < 32) {
            enable(bitWidth(shape.scalar) == 8 ? Feature::Int8Arithmetic : Feature::Int16Arithmetic);
        }
        return dialect_.isEs() && shape.scalar != Scalar::Bool ? "highp " + type : type;
    }

    std::string constantFor(const lang::Parameter& parameter) {
        const bool isBarrier = overload_.is(spv::Op::MemoryBarrier) || overload_.lowering->hook == Hook::ControlBarrier;
        switch (parameter.role) {
            case Role::Scope: return "gl_ScopeSubgroup";
            case Role::Storage: return isBarrier ? "gl_StorageSemanticsBuffer" : "0";
            case Role::Semantics:
                if (overload_.is(spv::Op::ControlBarrierArriveINTEL)) return "gl_SemanticsRelease";
                if (overload_.is(spv::Op::ControlBarrierWaitINTEL)) return "gl_SemanticsAcquire";
                return isBarrier ? "gl_SemanticsAcquireRelease" : "0";
            case Role::UnequalStorage:
            case Role::UnequalSemantics: return "0";
            case Role::Offsets: return "ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3))";
            case Role::Payload: globals_ += "layout(location = 1) rayPayloadEXT vec4 payload;"; return "1";
            case Role::Callable: globals_ += "layout(location = 1) callableDataEXT vec4 data;"; return "1";
            case Role::HitAttributes: globals_ += "layout(location = 1) hitObjectAttributeEXT vec2 where;"; return "1";
            case Role::HitAttributesNV: globals_ += "layout(location = 1) hitObjectAttributeNV vec2 where;"; return "1";
            default:
                if (isBarrier) return "gl_ScopeSubgroup";
                return formatText("{}({})", nameOf(*parameter.shape),
                                  HookSet{Hook::CoopMatMulAdd, Hook::TensorSize}.has(overload_.lowering->hook) ? 0 : 1);
        }
    }

    std::string storageOf(const Shape& shape) const {
        if (shape.kind == TypeKind::Attachment) return "layout(location = 0) tileImageEXT";
        if (traversalKinds.has(shape.kind)) return "";
        const Shape& last = *overload_.parameters[overload_.parameters.size() - 1].shape;
        if (overload_.lowering->hook == Hook::ImageAtomic && last.rows > 1)
            return formatText("layout(binding = 0, {}) uniform", last.rows == 2 ? "rg16f" : "rgba16f");
        if (shape.kind == TypeKind::Image)
            return formatText("layout(binding = 0, {}) uniform", formatFor(shape.scalar));
        if (shape.kind == TypeKind::SubpassInput) return "layout(binding = 0, input_attachment_index = 0) uniform";
        return dialect_.target().isSpirv() || shape.kind == TypeKind::AtomicCounter ? "layout(binding = 0) uniform"
                                                                                    : "uniform";
    }

    std::string argumentFor(const lang::Parameter& parameter) {
        const Shape& shape = *parameter.shape;
        if (shape.kind == TypeKind::String) return "\"text\"";
        if (shape.kind == TypeKind::Any) {
            if (parameter.role == Role::Texel) {
                before_ +=
                    formatText("gl_TextureFootprint{}DNV footprint;", overload_.parameters[0].shape->dimensions());
                return "footprint";
            }
            if (open_.empty()) return "missingFromOpenArguments";
            return std::string(std::exchange(open_, open_.subspan(1)).front());
        }
        const std::string type = typeFor(shape);
        if (parameter.constant || parameter.role == Role::Offset || parameter.role == Role::Scope ||
            parameter.role == Role::Invocation) {
            return constantFor(parameter);
        }
        std::string variable = formatText("argument{}", &parameter - overload_.parameters.begin());
        if (shape.kind != TypeKind::Numeric) {
            globals_ += formatText("{} {} {};", storageOf(shape), type, variable);
        } else if (parameter.role == Role::Interpolant) {
            isForUnreachedCode_ =
                isForUnreachedCode_ || (shape.scalar == Scalar::Float16 && name() != "interpolateAtVertexAMD");
            const std::string_view flat = name() == "interpolateAtVertexAMD" ? "__explicitInterpAMD"
                                          : shape.scalar == Scalar::Double   ? "flat"
                                                                             : "";
            globals_ += formatText("layout(location = 0) {} in {} {};", flat, type, variable);
        } else if (parameter.direction == Direction::Ref) {
            globals_ += formatText("layout(binding = 0) buffer Memory {{ {} {}; }};", type, variable);
        } else {
            before_ += formatText("{} {}{};", type, variable,
                                  parameter.arrayLength == 0 ? "" : formatText("[{}]", parameter.arrayLength));
        }
        return variable;
    }

    void addSurroundings() {
        const Hook hook = overload_.lowering->hook;
        if (cooperativeHooks.has(hook)) globals_ += cooperativeDeclarations;
        if (name().starts_with("coopMat") && extensions_.find("cooperative_matrix :") != std::string::npos &&
            name().ends_with("NV"))
            globals_ += vendorMatrixDeclarations;
        if (name().starts_with("coopVec")) globals_ += vectorDeclarations;
        if (name().starts_with("tensor")) globals_ += tensorDeclarations;
        if (hook == Hook::PackLongVector) enable(Feature::Int16Arithmetic);
        if (hook == Hook::ControlBarrier) enable(Feature::KHR_memory_scope_semantics);
        if (hook == Hook::SaturatedConvert) {
            before_ += "float wide;" + typeFor(Shape::numeric(Scalar::FloatE4M3)) + " narrow;";
        }
        if (overload_.is(spv::Op::BeginInvocationInterlockEXT)) after_ = "endInvocationInterlockARB();";
        if (overload_.is(spv::Op::EndInvocationInterlockEXT)) before_ = "beginInvocationInterlockARB();";
        if (extensions_.find("GL_NV_ray_tracing ") != std::string::npos) return;
        if (hook == Hook::Interlock) globals_ += "layout(pixel_interlock_ordered) in;";
        if (rayStages.has(dialect_.stage())) enable(Feature::EXT_ray_tracing);
        if (dialect_.stage() == Stage::Task || dialect_.stage() == Stage::Mesh) enable(Feature::MeshStages);
        if (extensions_.find("compute_shader_derivatives") != std::string::npos) {
            globals_ += "layout(local_size_x = 4, derivative_group_linearKHR) in;";
        }
    }

    const lang::Overload& overload_;
    Dialect dialect_;
    std::span<const std::string_view> open_;
    std::string extensions_;
    std::string globals_;
    std::string before_;
    std::string arguments_;
    std::string after_;
    bool possible_ = true;
    bool isForUnreachedCode_ = false;
};

Stage chooseStage(const lang::Overload& overload, std::mt19937& random) {
    const Hook hook = overload.lowering->hook;
    const auto needsDerivatives = [](const lang::Parameter& parameter) {
        return parameter.role == Role::Bias || parameter.role == Role::LodClamp;
    };
    if (hook == Hook::QueryLod || std::ranges::any_of(overload.parameters, needsDerivatives)) return Stage::Fragment;
    // Subgroup scopes and the older dialects rule out some of the other stages.
    StageSet stages = overload.gate->stages & StageSet{Stage::Fragment, Stage::Compute};
    if (stages.empty() || overload.gate->features.empty()) stages = overload.gate->stages;
    for (;;) {
        if (const auto stage = static_cast<Stage>(random() % stageCount); stages.has(stage)) return stage;
    }
}

/// Those that reach SPIR-V come first.
std::vector<Dialect> dialectsFor(const lang::Overload& overload, std::mt19937& random) {
    const Stage stage = chooseStage(overload, random);
    const Stage classic = overload.gate->stages.has(Stage::Fragment) ? Stage::Fragment : overload.gate->stages.first();
    const Target vulkan = Target::forVulkan(static_cast<uint8_t>(1 + random() % 3));
    Dialect relaxed({460, Profile::Core}, stage, vulkan);
    relaxed.relaxRules();
    return {
        {{460, Profile::Core}, stage, vulkan},
        {{460, Profile::Core}, stage, Target::forVulkan(3)},
        {{320, Profile::Es}, stage, vulkan},
        {{460, Profile::Core}, stage, {Api::OpenGl}},
        {{460, Profile::Compatibility}, classic, {Api::OpenGl}},
        {{460, Profile::Compatibility}, classic, {Api::Glsl}},
        {{320, Profile::Es}, classic, {Api::Glsl}},
        {{100, Profile::Es}, classic, {Api::Glsl}},
        {{120, Profile::None}, classic, {Api::Glsl}},
        relaxed,
    };
}

TEST(Signatures, EachCompilesToValidSpirv) {
    std::mt19937 random(20261225);
    size_t withSpirv = 0;
    for (const lang::Overload& overload : lang::table<lang::Overload>()) {
        const std::vector<Dialect> dialects = dialectsFor(overload, random);
        const auto dialect = std::ranges::find_if(
            dialects, [&](const Dialect& candidate) { return CallShader(overload, candidate).isPossible(); });
        ASSERT_NE(dialect, dialects.end()) << "no dialect has\n" << CallShader(overload, dialects[0]).text();

        const std::string text = CallShader(overload, *dialect).text();
        SCOPED_TRACE(text);
        CompileOptions options{.target = dialect->target()};
        options.relaxedRules.enabled = dialect->hasRelaxedRules();
        const Compiled result = compile({{"call.glsl", text, dialect->stage()}}, options);
        // Only Vulkan has separate textures, and it has no rectangles.
        EXPECT_EQ(result.accepted, text.find("texture2DRect ") == std::string::npos) << result.messages;
        withSpirv += result.modules.size();
    }
    // Only functions of the versions before SPIR-V are merely checked.
    RecordProperty("signatures", static_cast<int>(lang::table<lang::Overload>().size()));
    RecordProperty("modules", static_cast<int>(withSpirv));
    EXPECT_GT(withSpirv, lang::table<lang::Overload>().size() * 95 / 100);
}

}  // namespace
}  // namespace shaderkiln::tests
