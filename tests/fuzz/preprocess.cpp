// Scanning must see exactly the files that preprocessing does, and every failure must say why.

#include "compiler/compilation.hpp"
#include "compiler/diag/render.hpp"
#include "tests/fuzz/target.hpp"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace shaderkiln;
    fuzz::SourceAndHeader files(fuzz::textOf(data, size));
    const CompileOptions options{.includeDirectories = {"include"}};
    const Source source{"fuzz.frag", files.source(), Stage::Fragment};

    Compilation printing(options, files);
    const bool printed = printing.preprocess(source).has_value();
    std::string messages;
    for (const Diagnostic& diagnostic : printing.diagnostics()) {
        messages += renderDiagnostic(diagnostic, printing.sources());
    }
    fuzz::require(printed || !messages.empty(), "a failure without a message");

    Compilation scanning(options, files);
    fuzz::require(scanning.scan(source) == printed, "scanning and preprocessing end differently");
    fuzz::require(scanning.dependencies().included == printing.dependencies().included &&
                      scanning.dependencies().missing == printing.dependencies().missing,
                  "scanning and preprocessing look at different files");
    return 0;
}
