// A shader that is accepted must give valid SPIR-V and reflection, and one that is refused must be told why.

#include "compiler/compilation.hpp"
#include "compiler/diag/render.hpp"
#include "plugin/reflect/reflection_json.hpp"
#include "plugin/spirv/validation.hpp"
#include "tests/fuzz/target.hpp"

namespace shaderkiln::fuzz {
namespace {

/// Returns whether the source got as far as a module.
bool compileAs(Stage stage, const CompileOptions& options, SourceAndHeader& files) {
    Compilation compilation(options, files);
    std::optional<std::vector<uint32_t>> module;
    if (compilation.add({"fuzz.glsl", files.source(), stage}) && compilation.link(StageMatching::Program)) {
        stage = compilation.stages().front();
        module = compilation.generateSpirv(stage);
    }

    std::string messages;
    for (const Diagnostic& diagnostic : compilation.diagnostics()) {
        messages += renderDiagnostic(diagnostic, compilation.sources());
    }
    require(module || !messages.empty(), "a failure without a message");
    if (!module) return false;

    const Verdict verdict = validate(*module, options.target);
    require(verdict.kind != Verdict::Kind::Invalid, formatText("as a {} shader: {}", describe(stage), verdict.log));
    ProgramReflection reflection;
    reflection.add(compilation.reflect(stage));
    require(!reflectionJson(reflection).empty() && !compilation.dumpStage(stage).empty(), "a reader gave nothing");
    return true;
}

}  // namespace
}  // namespace shaderkiln::fuzz

// A plain shader is a seed as it is: its length chooses the options, and the common stages are tried in turn.
// `#pragma shader_stage` reaches the others.
int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace shaderkiln;
    fuzz::SourceAndHeader files(fuzz::textOf(data, size));
    CompileOptions options;
    options.target = size % 5 == 4 ? Target{Api::OpenGl} : Target::forVulkan(static_cast<uint8_t>(size % 5));
    options.debugInfo.lines = size % 3 == 0;
    for (const Stage stage : {Stage::Fragment, Stage::Vertex, Stage::Compute}) {
        if (fuzz::compileAs(stage, options, files)) break;
    }
    return 0;
}
