// Whatever compiles to a valid module must optimize to one, with any choice of passes.

#include "compiler/base/hash.hpp"
#include "compiler/compilation.hpp"
#include "tests/fuzz/heading.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/fuzz/validity.hpp"

namespace shaderkiln::fuzz {
namespace {

struct Compiled {
    std::vector<uint32_t> module;
    StageReflection stage;
};

std::optional<Compiled> compile(Stage stage, const CompileOptions& options, SourceAndHeader& files) {
    Compilation compilation(options, files);
    if (!compilation.add({"fuzz.glsl", files.source(), stage}) || !compilation.link(StageMatching::Program))
        return std::nullopt;
    stage = compilation.stages().front();
    std::optional<std::vector<uint32_t>> module = compilation.generateSpirv(stage);
    if (!module) return std::nullopt;
    return Compiled{std::move(*module), compilation.reflect(stage)};
}

OptimizerOptions optimizerFor(uint32_t choice) {
    const bool usesAllPasses = choice % 2 == 0;
    const uint32_t sparseBits = (choice >> 4U & choice >> 17U) % (1U << passCount);
    return {.level = choice % 8 == 6 ? Optimization::Size : Optimization::Performance,
            .disabledPasses = Passes::fromBits(usesAllPasses ? 0 : sparseBits),
            .checksInvariants = true};
}

/// Returns whether the source is accepted.
bool optimizeAs(Stage stage, CompileOptions options, SourceAndHeader& files) {
    const std::optional<Compiled> plain = compile(stage, options, files);
    if (!plain) return false;
    options.optimizer = optimizerFor(hashName(files.source()));
    const std::optional<Compiled> optimized = compile(stage, options, files);
    // The validator is the slow part, so the plain module is only looked at to find the culprit.
    const std::optional<std::string> complaint =
        optimized ? complaintAbout(optimized->module, options.target, optimized->stage) : "no module";
    if (complaint) require(complaintAbout(plain->module, options.target, plain->stage).has_value(), *complaint);
    return true;
}

}  // namespace
}  // namespace shaderkiln::fuzz

// The seeds and the choice of stage are those of fuzz-compile. Of a heading, only the stage counts.
int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace shaderkiln;
    const std::string_view input = fuzz::textOf(data, size);
    const std::string_view heading = fuzz::headingOf(input);
    fuzz::SourceAndHeader files(input.substr(heading.size()));
    CompileOptions options{.target = Target::forVulkan(static_cast<uint8_t>(size % 4))};
    options.autoMapBindings = options.autoMapLocations = true;
    options.debugInfo.lines = size % 3 == 0;
    options.debugInfo.nonSemantic = size % 5 == 0;
    if (const std::optional<Stage> stated = stageNamed(fuzz::stageWordIn(heading))) {
        fuzz::optimizeAs(*stated, options, files);
        return 0;
    }
    for (const Stage stage : {Stage::Fragment, Stage::Vertex, Stage::Compute}) {
        if (fuzz::optimizeAs(stage, options, files) || files.mentions("shader_stage")) break;
    }
    return 0;
}
