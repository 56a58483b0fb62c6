#include "tests/compiler/harness.hpp"

#include <cstdlib>

#include "compiler/diag/render.hpp"
#include "plugin/base/system/console.hpp"
#include "plugin/base/system/files.hpp"
#include "plugin/base/system/os.hpp"
#include "plugin/build/spirv/validation.hpp"
#include "tests/support/shell.hpp"

namespace shaderkiln::tests {
namespace {

bool passesExecutable(const std::string& validator, const Module& module, Target target, bool scalarLayout) {
    const bool isOutsideWine = onWindows && validator.starts_with('/');
    const std::string path =
        formatText("{}shaderkiln-{}.spv", isOutsideWine ? "/tmp/" : testing::TempDir(), os::processId());
    writeFile(path, {reinterpret_cast<const char*>(module.data()), module.size() * sizeof(uint32_t)});
    const std::string environment = target.isVulkan() ? formatText("vulkan1.{}", target.vulkan.minor) : "opengl4.5";
    const std::string command =
        formatText(R"("{}" {} --allow-offset-texture-operand --target-env {} "{}")", validator,
                   scalarLayout ? "--scalar-block-layout --workgroup-scalar-block-layout" : "", environment, path);
    if (isOutsideWine) writeFile(path + ".sh", command);
    // Windows' shell drops the outermost quotes.
    const int status =
        isOutsideWine ? runScript(path + ".sh") : std::system((onWindows ? '"' + command + '"' : command).c_str());
    os::remove(path);
    os::remove(path + ".sh");
    return status == 0;
}

/// A module that is too new for the linked validator goes to the one in `SPIRV_VAL`. Without one, the test goes
/// on and can still fail, but no longer counts as passed.
void expectValid(const Module& module, Target target, bool scalarLayout) {
    const Verdict verdict = validate(module, target, scalarLayout, *linkedValidator());
    if (verdict.kind != Verdict::Kind::TooNew) {
        EXPECT_EQ(verdict.kind, Verdict::Kind::Valid) << verdict.log;
        return;
    }
    const std::string newer = environmentVariable("SPIRV_VAL");
    if (newer.empty()) GTEST_SKIP() << "a module is too new for the linked validator, and SPIRV_VAL names no other";
    EXPECT_TRUE(passesExecutable(newer, module, target, scalarLayout));
}

Compiled compileOnce(const std::vector<Source>& sources, CompileOptions options, const Headers& headers) {
    options.optimizer.checksInvariants = true;
    MemoryFiles files(headers);
    Compilation compilation(options, files);
    Compiled result{.accepted = true};
    for (const Source& source : sources) result.accepted = compilation.add(source) && result.accepted;
    result.accepted = result.accepted && compilation.link(StageMatching::Program);
    for (const Stage stage : result.accepted ? compilation.stages() : std::vector<Stage>()) {
        if (!options.target.isSpirv()) {
            result.trees += compilation.dumpStage(stage);
        } else if (std::optional<Module> module = compilation.generateSpirv(stage)) {
            expectValid(*module, options.target, compilation.reflect(stage).asksForScalarLayout);
            result.modules.push_back(std::move(*module));
        } else {
            result.accepted = false;
        }
    }
    for (const Diagnostic& diagnostic : compilation.diagnostics()) {
        const Position position = compilation.sources().position(diagnostic.loc);
        const std::string_view kind = diagnostic.severity == Severity::Error ? "error" : "warning";
        result.findings.push_back(
            formatText("{}:{}: {}({})", position.file, position.line, kind, nameOf(diagnostic.id)));
        result.messages += renderDiagnostic(diagnostic, compilation.sources());
    }
    return result;
}

Module onlyModuleOf(Compiled result) {
    EXPECT_TRUE(result.accepted) << result.messages;
    return result.modules.empty() ? Module() : std::move(result.modules[0]);
}

}  // namespace

Compiled compile(const std::vector<Source>& sources, const CompileOptions& options, const Headers& headers) {
    Compiled result = compileOnce(sources, options, headers);
    if (result.modules.empty() || options.optimizer.level != Optimization::None) return result;
    SCOPED_TRACE("under -O");
    CompileOptions optimizing = options;
    optimizing.optimizer.level = Optimization::Performance;
    optimizing.debugInfo.stripNames = true;
    EXPECT_EQ(compileOnce(sources, optimizing, headers).messages, result.messages);
    return result;
}

Module moduleOf(const Source& source, const CompileOptions& options, const Headers& headers) {
    return onlyModuleOf(compile({source}, options, headers));
}

Module unoptimizedModuleOf(const Source& source, const CompileOptions& options) {
    return onlyModuleOf(compileOnce({source}, options, {}));
}

std::string treeOf(const Source& source, const CompileOptions& options) {
    const Headers none;
    MemoryFiles files(none);
    Compilation compilation(options, files);
    const bool accepted = compilation.add(source) && compilation.link(StageMatching::Program);
    return accepted ? compilation.dumpStage(compilation.stages().front()) : "";
}

}  // namespace shaderkiln::tests
