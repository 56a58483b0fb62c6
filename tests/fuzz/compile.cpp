// A shader that is accepted must give valid SPIR-V and reflection, and one that is refused must be told why.

#include "compiler/compilation.hpp"
#include "compiler/diag/render.hpp"
#include "plugin/reflect/reflection_json.hpp"
#include "plugin/spirv/validation.hpp"
#include "tests/fuzz/target.hpp"

namespace shaderkiln::fuzz {
namespace {

bool generate(Compilation& compilation, Stage stage, Target target, bool spellsOutSpirv) {
    const std::optional<std::vector<uint32_t>> module = compilation.generateSpirv(stage);
    if (!module) return false;
    const Verdict verdict = spellsOutSpirv ? Verdict() : validate(*module, target);
    require(verdict.kind != Verdict::Kind::Invalid, formatText("as a {} shader: {}", describe(stage), verdict.log));
    ProgramReflection reflection;
    reflection.add(compilation.reflect(stage));
    require(!reflectionJson(reflection).empty(), "no reflection");
    return true;
}

/// Returns whether the source is accepted.
bool compileAs(Stage stage, const CompileOptions& options, SourceAndHeader& files) {
    Compilation compilation(options, files);
    bool accepted = compilation.add({"fuzz.glsl", files.source(), stage}) && compilation.link(StageMatching::Program);
    if (accepted) {
        stage = compilation.stages().front();
        require(!compilation.dumpStage(stage).empty(), "no tree");
        // What a shader spells out with GL_EXT_spirv_intrinsics is its own responsibility.
        const bool spellsOutSpirv = files.mentions("GL_EXT_spirv_intrinsics");
        accepted = !options.target.isSpirv() || generate(compilation, stage, options.target, spellsOutSpirv);
    }

    std::string messages;
    for (const Diagnostic& diagnostic : compilation.diagnostics()) {
        messages += renderDiagnostic(diagnostic, compilation.sources());
    }
    require(accepted || !messages.empty(), "a failure without a message");
    return accepted;
}

}  // namespace
}  // namespace shaderkiln::fuzz

// A plain shader is a seed as it is: its length chooses the options, and the common stages are tried in turn.
// `#pragma shader_stage` reaches the others.
int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace shaderkiln;
    constexpr std::array targets = {Target::forVulkan(0), Target::forVulkan(1), Target::forVulkan(2),
                                    Target::forVulkan(3), Target::forVulkan(3), Target{Api::OpenGl},
                                    Target{Api::Glsl}};
    fuzz::SourceAndHeader files(fuzz::textOf(data, size));
    CompileOptions options{.target = targets[size % targets.size()]};
    options.autoMapBindings = options.autoMapLocations = size % 2 == 0;
    options.debugInfo.lines = size % 3 == 0;
    options.debugInfo.nonSemantic = size % 5 == 0 && options.target.isVulkan();
    for (const Stage stage : {Stage::Fragment, Stage::Vertex, Stage::Compute}) {
        if (fuzz::compileAs(stage, options, files) || files.mentions("shader_stage")) break;
    }
    return 0;
}
