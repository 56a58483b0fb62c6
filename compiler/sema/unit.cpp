#include "compiler/sema/unit.hpp"

#include "compiler/analysis/precise.hpp"
#include "compiler/ast/verify.hpp"
#include "compiler/sema/core/builtin_variables.hpp"
#include "compiler/sema/declarations/subroutines.hpp"

namespace shaderkiln {
namespace {

std::optional<Feature> featureFor(Stage stage) {
    switch (stage) {
        case Stage::TessControl:
        case Stage::TessEvaluation: return Feature::TessellationStages;
        case Stage::Geometry: return Feature::GeometryStage;
        case Stage::Compute: return Feature::ComputeStage;
        case Stage::Task:
        case Stage::Mesh: return Feature::MeshStages;
        case Stage::RayGeneration:
        case Stage::Intersection:
        case Stage::AnyHit:
        case Stage::ClosestHit:
        case Stage::Miss:
        case Stage::Callable: return Feature::RayStages;
        case Stage::Vertex:
        case Stage::Fragment: break;
    }
    return std::nullopt;
}

// GLSL 4.60 §3.3
void checkSettingsAreOutsideFunctions(Checker& checker) {
    const std::set<SourceLoc>& settings = checker.shader.pragmas.settings;
    for (const Shader::Item& item : checker.shader.items) {
        const auto* function = std::get_if<Function*>(&item);
        if (!function || !(*function)->body) continue;
        const SourceMap& sources = checker.workspace.sources;
        const SourceRange body{sources.fileLoc((*function)->body->range.first),
                               sources.fileLoc((*function)->body->range.last)};
        const auto first = settings.lower_bound(body.first);
        if (first != settings.end() && *first < body.last)
            checker.lapse(*first, Diag::Directive, "this pragma cannot stand within a function");
    }
}

void makeOutputsInvariant(Checker& checker) {
    const Shader& shader = checker.shader;
    // GLSL 4.60 §4.8.1
    if (checker.stage() == Stage::Fragment && checker.has(Feature::NoInvariantAllInFragments)) {
        checker.error(shader.pragmas.invariantAll, Diag::Qualifier,
                      "a fragment shader cannot make all outputs invariant");
    }
    for (const auto* variables : {&shader.globals, &shader.builtins}) {
        for (Variable* variable : *variables) {
            if (variable->qualifiers.storage != Storage::Out) continue;
            if (!variable->isBlock()) {
                variable->qualifiers.flags.add(Flag::Invariant);
                continue;
            }
            for (Member& member : variable->type->innermost().members()) member.qualifiers.flags.add(Flag::Invariant);
        }
    }
}

void checkDerivativeLayout(Checker& checker) {
    if (checker.shader.mode(ModeGroup::Derivatives)) return;
    constexpr std::string_view advice = "'layout(derivative_group_quadsKHR) in;' or 'derivative_group_linearKHR'";
    const bool isRequired = checker.dialect.isEnabled(Extension::KHR_compute_shader_derivatives) &&
                            checker.dialect.wasRequested(Extension::KHR_compute_shader_derivatives);
    if (checker.firstDerivative) {
        checker.breach(lapseIf(!isRequired), checker.firstDerivative, Diag::MissingLayout, "a derivative needs {}",
                       advice);
    }
    if (isRequired) {
        checker.error(checker.shader.end, Diag::MissingLayout, "GL_KHR_compute_shader_derivatives needs {}", advice);
    }
}

/// A tile image reads the attachment that the output at its location writes.
void checkTileImages(Checker& checker) {
    for (const Variable* image : checker.shader.globals) {
        const Type& texel = image->type->innermost();
        if (texel.is(TypeKind::SubpassInput)) {
            checker.error(image->loc, Diag::InvalidType, "GL_EXT_shader_tile_image excludes subpass inputs");
        }
        if (image->qualifiers.storage != Storage::TileImage) continue;
        for (const Variable* output : checker.shader.globals) {
            const Scalar written = output->type->innermost().scalar();
            if (output->qualifiers.storage == Storage::Out && isFloating(written) != isFloating(texel.scalar()) &&
                output->qualifiers.layout.find(LayoutKey::Location) == image->qualifiers.layout[LayoutKey::Location]) {
                checker.error(output->loc, Diag::Overlap,
                              "'{}' shares its location with '{}', so their types must agree", output->name,
                              image->name);
            }
        }
    }
}

// GL_EXT_opacity_micromap_ray_query_mode: the module states the constant's value, even if the shader never names it.
void noteMicromapMode(Checker& checker) {
    if (!checker.has(Feature::EXT_opacity_micromap_ray_query_mode)) return;
    const Name name = checker.workspace.names.intern(micromapSwitch);
    checker.shader.enablesMicromaps = findBuiltinVariable(checker, name, checker.shader.end)->variable;
}

/// The ways of writing colours exclude each other, as do the ways of clipping.
void checkExclusiveOutputs(Checker& checker) {
    const Shader& shader = checker.shader;
    std::vector<const Variable*> written;
    for (const Variable* variable : shader.builtins) {
        const std::string_view name = variable->name.text();
        if (variable->written && (name == "gl_FragColor" || name == "gl_FragData")) written.push_back(variable);
    }
    const auto own = std::ranges::find_if(shader.globals, [](const Variable* variable) {
        return variable->written && !variable->isBuiltin() && variable->qualifiers.storage == Storage::Out;
    });
    if (!written.empty() && own != shader.globals.end()) written.push_back(*own);
    if (written.size() > 1) {
        checker.error(written[0]->loc, Diag::Interface, "a shader cannot write both '{}' and '{}'", written[0]->name,
                      written[1]->name);
    }
}

}  // namespace

void finishUnit(Checker& checker) {
    Shader& shader = checker.shader;
    if (const std::optional<Feature> feature = featureFor(checker.stage());
        feature && !checker.dialect.everHad(*feature)) {
        checker.require(*feature, shader.start, formatText("a {} shader", describe(checker.stage())));
    }
    if (shader.usesVendorMeshes() && checker.dialect.wasRequested(Extension::EXT_mesh_shader))
        checker.error(shader.start, Diag::Extension, "GL_NV_mesh_shader and GL_EXT_mesh_shader exclude each other");
    if (checker.dialect.wasRequested(Extension::EXT_opacity_micromap_ray_query_mode)) noteMicromapMode(checker);
    finishSubroutines(checker);
    if (shader.pragmas.invariantAll) makeOutputsInvariant(checker);
    if (!shader.pragmas.settings.empty()) checkSettingsAreOutsideFunctions(checker);
    if (checker.stage() == Stage::Fragment) checkExclusiveOutputs(checker);
    if (workgroupStages.has(checker.stage())) checkDerivativeLayout(checker);
    if (checker.dialect.wasRequested(Extension::EXT_shader_tile_image)) checkTileImages(checker);
    if (checker.interlockBegin && !checker.interlockEnd) {
        checker.lapse(checker.interlockBegin, Diag::ControlFlow, "the interlock never ends");
    }
    if (shader.pragmas.variablePointers && checker.target().isSpirv() && !checker.target().hasSpirv(3)) {
        checker.error(shader.start, Diag::Unavailable, "'#pragma use_variable_pointers' needs SPIR-V 1.3");
    }
    if (checker.workspace.diagnostics.errorCount() != 0) return;
    verifyTree(shader);
    if (shader.mentionsPrecise) propagatePrecise(shader);
}

}  // namespace shaderkiln
