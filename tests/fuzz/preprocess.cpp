// Scanning must see exactly the files that preprocessing does, sharing tokens must change nothing, and every failure
// must say why.

#include "compiler/compilation.hpp"
#include "compiler/diag/render.hpp"
#include "compiler/preprocess/token_cache_pool.hpp"
#include "tests/fuzz/target.hpp"

namespace shaderkiln {
namespace {

std::string messagesOf(const Compilation& compilation) {
    std::string messages;
    for (const Diagnostic& diagnostic : compilation.diagnostics())
        messages += renderDiagnostic(diagnostic, compilation.sources());
    return messages;
}

}  // namespace
}  // namespace shaderkiln

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace shaderkiln;
    fuzz::SourceAndHeader files(fuzz::textOf(data, size));
    const CompileOptions options{.includeDirectories = {"include"}};
    const Source source{"fuzz.frag", files.source(), Stage::Fragment};

    Compilation printing(options, files);
    const std::optional<std::string> printed = printing.preprocess(source);
    const std::string messages = messagesOf(printing);
    fuzz::require(printed || !messages.empty(), "a failure without a message");

    Compilation scanning(options, files);
    fuzz::require(scanning.scan(source) == printed.has_value(), "scanning and preprocessing end differently");
    fuzz::require(scanning.dependencies().included == printing.dependencies().included &&
                      scanning.dependencies().missing == printing.dependencies().missing,
                  "scanning and preprocessing look at different files");

    // The second records, and the third replays.
    TokenCachePool pool;
    files.shareTokens(pool);
    for (int round = 0; round < 3; ++round) {
        Compilation sharing(options, files);
        fuzz::require(sharing.preprocess(source) == printed && messagesOf(sharing) == messages,
                      "shared tokens give another result");
    }
    return 0;
}
