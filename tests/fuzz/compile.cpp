// A shader that is accepted must give valid SPIR-V and reflection, and one that is refused must be told why.

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <unordered_set>

#include "compiler/base/hash.hpp"
#include "compiler/compilation.hpp"
#include "compiler/diag/render.hpp"
#include "plugin/base/system/console.hpp"
#include "plugin/base/system/files.hpp"
#include "plugin/emit/reflect/reflection_json.hpp"
#include "tests/fuzz/heading.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/fuzz/validity.hpp"

namespace shaderkiln::fuzz {
namespace {

/// The validator takes longer than the compiler, and many a mutation leaves the module as it was.
bool isNew(const std::vector<uint32_t>& module) {
    static std::unordered_set<size_t> seen;
    const std::string_view bytes(reinterpret_cast<const char*>(module.data()), module.size() * sizeof(uint32_t));
    return seen.insert(std::hash<std::string_view>()(bytes)).second;
}

/// With `FUZZ_FINDINGS`, the run goes on, and that folder gets the shortest input for each complaint.
void reportInvalid(const std::string& input, const std::string& log) {
    const std::string folder = environmentVariable("FUZZ_FINDINGS");
    require(!folder.empty(), log);
    std::string rule = log.substr(0, log.find_first_of("'%\n"));
    std::erase_if(rule, [](char character) { return character >= '0' && character <= '9'; });
    const std::string path = formatText("{}/invalid-{:08x}", folder, hashName(rule));
    if (!std::filesystem::exists(path) || std::filesystem::file_size(path) > input.size()) writeFile(path, input);
}

bool generate(Compilation& compilation, Stage stage, std::string_view heading, const SourceAndHeader& files) {
    const std::optional<std::vector<uint32_t>> module = compilation.generateSpirv(stage);
    if (!module) return false;
    const StageReflection described = compilation.reflect(stage);
    const ProgramReflection reflection = ProgramReflection::of(std::array{&described});
    if (!isNew(*module)) return true;
    require(!reflectionJson(reflection).empty(), "no reflection");
    // What a shader spells out with GL_EXT_spirv_intrinsics is its own responsibility.
    if (files.mentions("GL_EXT_spirv_intrinsics")) return true;
    if (const auto complaint = complaintAbout(*module, optionsIn(heading).target, compilation.reflect(stage)))
        reportInvalid(std::string(heading).append(files.input()), *complaint);
    return true;
}

/// Returns whether the source is accepted.
bool compileAs(Stage stage, std::string_view heading, SourceAndHeader& files) {
    const CompileOptions options = optionsIn(heading);
    Compilation compilation(options, files);
    bool accepted = compilation.add({"fuzz.glsl", files.source(), stage}) && compilation.link(StageMatching::Program);
    if (accepted) {
        stage = compilation.stages().front();
        require(!compilation.dumpStage(stage).empty(), "no tree");
        accepted = !options.target.isSpirv() || generate(compilation, stage, heading, files);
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

// A plain shader is a seed too: without a heading, the common stages are tried in turn.
int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace shaderkiln;
    const std::string_view input = fuzz::textOf(data, size);
    const std::string_view heading = fuzz::headingOf(input);
    fuzz::SourceAndHeader files(input.substr(heading.size()));
    const auto isAcceptedAs = [&](Stage stage) { return fuzz::compileAs(stage, heading, files); };
    const auto start = std::chrono::steady_clock::now();
    const std::optional<Stage> stated = stageNamed(fuzz::stageWordIn(heading));
    const bool accepted =
        stated ? isAcceptedAs(*stated)
               : std::ranges::any_of(std::array{Stage::Fragment, Stage::Vertex, Stage::Compute}, isAcceptedAs);

    // Mistakes pile up in a refused shader until none of its mutants reaches the back end, so only short ones are kept.
    constexpr size_t longestRefused = 300;
    // The mutants of a shader that expands to near a limit take seconds each, and would take over the run.
    const bool isQuick = std::chrono::steady_clock::now() - start < std::chrono::milliseconds(100);
    constexpr int keepOutOfCorpus = -1;
    return isQuick && (accepted || size <= longestRefused) ? 0 : keepOutOfCorpus;
}
