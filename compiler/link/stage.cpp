#include "compiler/analysis/block_layout.hpp"
#include "compiler/analysis/interface_layout.hpp"
#include "compiler/link/link.hpp"

namespace shaderkiln {
namespace {

struct RequiredMode {
    Stage stage;
    ModeGroup group;
    std::string_view what;
};

constexpr auto requiredModes = std::to_array<RequiredMode>({
    {Stage::TessControl, ModeGroup::Vertices, "an output layout(vertices=...)"},
    {Stage::TessEvaluation, ModeGroup::InputPrimitive, "an input layout of triangles, quads or isolines"},
    {Stage::Geometry, ModeGroup::InputPrimitive, "an input primitive, as in 'layout(triangles) in;'"},
    {Stage::Geometry, ModeGroup::OutputPrimitive, "an output primitive, as in 'layout(triangle_strip) out;'"},
    {Stage::Geometry, ModeGroup::Vertices, "an output layout(max_vertices=...)"},
    {Stage::Mesh, ModeGroup::OutputPrimitive, "an output primitive, as in 'layout(triangles) out;'"},
    {Stage::Mesh, ModeGroup::Vertices, "an output layout(max_vertices=...)"},
    {Stage::Mesh, ModeGroup::Primitives, "an output layout(max_primitives=...)"},
});

void setDefaultMode(Workspace& workspace, Shader& shader, ModeGroup group, std::string_view name, uint32_t value = 0) {
    for (const lang::Word& word : wordsOf(workspace.names.intern(name))) {
        if (shader.mode(group) || word.kind != lang::WordKind::Mode || !word.gate->stages.has(shader.stage())) continue;
        if (const auto& info = word.row<lang::ModeInfo>(); info.group == group)
            shader.modes[indexOf(group)] = {&info, value};
    }
}

// GL_NV_geometry_shader_passthrough: the output is the input primitive.
void passPrimitiveThrough(Workspace& workspace, Shader& shader) {
    const ModeSetting& input = shader.mode(ModeGroup::InputPrimitive);
    if (!input) return;
    const std::string_view primitive = input.info->name.view();
    const uint32_t vertices = primitive.starts_with("triangles") ? 3 : primitive.starts_with("lines") ? 2 : 1;
    setDefaultMode(workspace, shader, ModeGroup::OutputPrimitive,
                   std::array{"points", "line_strip", "triangle_strip"}[vertices - 1]);
    setDefaultMode(workspace, shader, ModeGroup::Vertices, "max_vertices", vertices);
}

void checkDerivativeGroups(Diagnostics& diagnostics, const Shader& shader) {
    const ModeSetting& mode = shader.mode(ModeGroup::Derivatives);
    if (!mode || shader.hasLocalSizeId()) return;
    if (mode.info->executionMode == spv::ExecutionMode::DerivativeGroupQuadsKHR) {
        if (shader.localSize(0) % 2 == 0 && shader.localSize(1) % 2 == 0) return;
        diagnostics.error(mode.loc, Diag::Layout, "'{}' needs an even local_size_x and local_size_y", mode.text());
    } else if (shader.localSize(0) * shader.localSize(1) * shader.localSize(2) % 4 != 0) {
        diagnostics.error(mode.loc, Diag::Layout, "'{}' needs a workgroup whose size is a multiple of 4", mode.text());
    }
}

// Vulkan, VUID-StandaloneSpirv-MeshEXT-07330 and -07331
void checkMeshCounts(Diagnostics& diagnostics, const Shader& shader) {
    for (const ModeGroup group : {ModeGroup::Vertices, ModeGroup::Primitives}) {
        const ModeSetting& most = shader.mode(group);
        if (most && most.value == 0)
            diagnostics.error(most.loc, Diag::Layout, "'{}' must be at least 1", most.info->name.view());
    }
}

void checkMeshIndices(Diagnostics& diagnostics, const Shader& shader) {
    const ModeSetting& primitive = shader.mode(ModeGroup::OutputPrimitive);
    for (const Variable* variable : shader.builtins) {
        const bool isIndices = variable->qualifiers.storage == Storage::Out && !variable->isBlock();
        if (!isIndices || !primitive ||
            static_cast<int>(variable->type->innermost().rows()) == primitive.info->vertices)
            continue;
        diagnostics.error(variable->loc, Diag::Layout, "'{}' does not suit the output primitive '{}'", variable->name,
                          primitive.text());
    }
}

void completeSize(const Type& type) {
    if (type.isUnsizedArray() && !type.size->atRunTime) {
        type.size->length = std::max(type.size->impliedLength, 1U);
        type.size->isImplied = true;
    }
    // Only a built-in that has a value for each view leaves an inner dimension open.
    if (type.isArray()) completeSize(*type.element);
}

void sizeArrayed(Workspace& workspace, const Shader& shader, const Variable& variable) {
    if (!variable.type->isArray() || !isArrayedInterface(variable.qualifiers, shader.stage())) return;
    const uint32_t required = arrayedLength(shader, variable, workspace.options.limits);
    ArraySize& size = *variable.type->size;
    if (required != 0 && shader.stage() != Stage::Fragment &&
        (size.length == 0 ? size.impliedLength > required : size.length != required)) {
        workspace.diagnostics.error(variable.loc, Diag::UnitMismatch,
                                    "the layout in another unit gives '{}' {} elements", variable.interfaceName(),
                                    required);
    }
    if (size.length == 0) size.length = required;
}

/// The built-in output, or member of one, with that name.
std::pair<const Type*, bool> findBuiltinOutput(const Shader& shader, std::string_view name) {
    for (const Variable* variable : shader.builtins) {
        if (variable->qualifiers.storage != Storage::Out) continue;
        if (variable->name.text() == name) return {variable->type, variable->used};
        for (const Member& member : variable->isBlock() ? variable->type->innermost().members() : std::span<Member>()) {
            if (member.name.text() == name) return {member.type, member.used};
        }
    }
    return {nullptr, false};
}

void checkClipping(Workspace& workspace, const Shader& shader) {
    const auto [clip, clips] = findBuiltinOutput(shader, "gl_ClipDistance");
    const auto [cull, culls] = findBuiltinOutput(shader, "gl_CullDistance");
    if ((clips || culls) && findBuiltinOutput(shader, "gl_ClipVertex").second) {
        workspace.diagnostics.error(shader.start, Diag::Interface,
                                    "gl_ClipVertex excludes gl_ClipDistance and gl_CullDistance");
    }
    if (clips && culls &&
        int64_t{clip->length()} + cull->length() > workspace.options.limits[Limit::MaxCombinedClipAndCullDistances]) {
        workspace.diagnostics.lapse(shader.start, Diag::ResourceLimit,
                                    "there are more than gl_MaxCombinedClipAndCullDistances distances");
    }
}

void completeFeedback(Workspace& workspace, Shader& shader) {
    std::map<uint32_t, Extent> needed;
    for (const Capture& capture : capturesOf(shader)) {
        Extent& extent = needed[capture.buffer];
        extent.size = std::max(extent.size, capture.offset + feedbackSize(*capture.type));
        extent.alignment = std::max(extent.alignment, feedbackAlignment(*capture.type));
    }
    const int64_t most = int64_t{4} * workspace.options.limits[Limit::MaxTransformFeedbackInterleavedComponents];
    for (const auto& [buffer, extent] : needed) {
        const uint64_t least = roundUp(extent.size, extent.alignment);
        const FeedbackStride& stride =
            shader.feedbackStrides.try_emplace(buffer, FeedbackStride{static_cast<uint32_t>(least), shader.start})
                .first->second;
        if (static_cast<int64_t>(least) > most) {
            workspace.diagnostics.error(stride.loc, Diag::ResourceLimit,
                                        "transform-feedback buffer {} needs a stride of more than {}", buffer, most);
        } else if (stride.bytes < least || stride.bytes % extent.alignment != 0) {
            workspace.diagnostics.error(stride.loc, Diag::Layout,
                                        "the xfb_stride of buffer {} must be a multiple of {}, and at least {}", buffer,
                                        extent.alignment, least);
        }
    }
    for (const auto& [buffer, stride] : shader.feedbackStrides) {
        if (!needed.contains(buffer) && stride.bytes % 4 != 0) {
            workspace.diagnostics.error(stride.loc, Diag::Layout, "the xfb_stride of buffer {} must be a multiple of 4",
                                        buffer);
        }
    }
}

/// Each unit has been checked alone, and before its arrays had their sizes.
void checkLocationsTogether(Diagnostics& diagnostics, const Shader& shader) {
    // Desktop OpenGL lets vertex inputs alias.
    const bool inputsAlias =
        shader.stage() == Stage::Vertex && !shader.dialect.isEs() && !shader.dialect.target().isVulkan();
    std::map<std::pair<Storage, uint32_t>, RangeSet> taken;
    for (const Variable* variable : shader.globals) {
        const Qualifiers& qualifiers = variable->qualifiers;
        if (!qualifiers.isInterface()) continue;
        const bool mayAlias = inputsAlias && qualifiers.storage == Storage::In;
        for (const Varying& varying : varyingsOf(*variable, shader.stage())) {
            if (locationCount(*varying.type) > mostLocations) {
                diagnostics.fatal(varying.loc, Diag::ResourceLimit,
                                  "'{}' takes more than {} locations, which no device has", varying.name,
                                  mostLocations);
            }
            if (varying.location && !mayAlias)
                claimComponents(taken[{qualifiers.storage, qualifiers.layout[LayoutKey::Index]}], varying, diagnostics);
        }
    }
}

void checkGlobalsTogether(Workspace& workspace, const Shader& shader) {
    std::vector<const Variable*> outputs;
    std::vector<const Variable*> shared;
    std::vector<const Variable*> pushConstants;
    for (const Variable* variable : shader.globals) {
        if (variable->qualifiers.storage == Storage::Out && !variable->isBuiltin()) outputs.push_back(variable);
        if (variable->qualifiers.storage == Storage::Shared) shared.push_back(variable);
        if (variable->qualifiers.has(Flag::PushConstant)) pushConstants.push_back(variable);
    }
    Diagnostics& diagnostics = workspace.diagnostics;
    if (shader.stage() == Stage::Fragment && shader.dialect.isEs() && outputs.size() > 1 &&
        !workspace.options.autoMapLocations) {
        for (const Variable* output : outputs) {
            if (output->qualifiers.has(LayoutKey::Location)) continue;
            diagnostics.error(output->loc, Diag::Layout, "with several outputs, '{}' needs a location", output->name);
        }
    }
    const auto mixed = std::ranges::adjacent_find(shared, std::not_equal_to(), &Variable::isBlock);
    if (mixed != shared.end())
        diagnostics.error(mixed[1]->loc, Diag::Block, "all shared variables must be in blocks, or none");
    if (pushConstants.size() > 1 && !shader.dialect.everHad(Feature::NV_push_constant_bank)) {
        diagnostics.error(pushConstants[1]->loc, Diag::UnitMismatch, "a stage can have only one 'push_constant'")
            .note(pushConstants[0]->loc, "the other is here");
    }
}

}  // namespace

void completeModes(Workspace& workspace, Shader& shader) {
    if (shader.passesThrough) passPrimitiveThrough(workspace, shader);
    for (const RequiredMode& required : requiredModes) {
        if (required.stage != shader.stage() || shader.mode(required.group)) continue;

        workspace.diagnostics.error(shader.start, Diag::MissingLayout, "At least one shader must specify {}",
                                    required.what);
    }
    if (shader.stage() == Stage::Geometry) setDefaultMode(workspace, shader, ModeGroup::Invocations, "invocations", 1);
    if (shader.stage() == Stage::TessEvaluation) {
        setDefaultMode(workspace, shader, ModeGroup::Spacing, "equal_spacing");
        setDefaultMode(workspace, shader, ModeGroup::Order, "ccw");
    }
    if (shader.stage() == Stage::Mesh && !shader.usesVendorMeshes()) {
        checkMeshCounts(workspace.diagnostics, shader);
        checkMeshIndices(workspace.diagnostics, shader);
    }
    checkDerivativeGroups(workspace.diagnostics, shader);
    if (shader.mode(ModeGroup::PostDepthCoverage) && shader.dialect.wasRequested(Extension::ARB_post_depth_coverage)) {
        setDefaultMode(workspace, shader, ModeGroup::EarlyFragmentTests, "early_fragment_tests");
    } else if (shader.mode(ModeGroup::PostDepthCoverage) && !shader.mode(ModeGroup::EarlyFragmentTests)) {
        workspace.diagnostics.error(shader.mode(ModeGroup::PostDepthCoverage).loc, Diag::Layout,
                                    "'post_depth_coverage' needs 'early_fragment_tests'");
    }
}

void completeSizes(Workspace& workspace, Shader& shader) {
    for (const auto* variables : {&shader.globals, &shader.builtins}) {
        for (const Variable* variable : *variables) {
            sizeArrayed(workspace, shader, *variable);
            completeSize(*variable->type);
            if (!variable->isBlock()) continue;
            for (const Member& member : variable->type->innermost().members()) completeSize(*member.type);
        }
    }
    for (const Variable* variable : shader.mergedVariables)
        shareSizes(workspace.diagnostics, *variable->mergedInto, *variable);
    for (const Type* type : shader.unsizedArrays) completeSize(*type);
    checkClipping(workspace, shader);
    checkLocationsTogether(workspace.diagnostics, shader);
    checkGlobalsTogether(workspace, shader);
    if (shader.capturesFeedback) completeFeedback(workspace, shader);
}

}  // namespace shaderkiln
