#include "compiler/compilation.hpp"
#include "compiler/diag/render.hpp"
#include "depscan/depfile.hpp"
#include "depscan/paths.hpp"
#include "plugin/cli/dropin/common.hpp"
#include "plugin/cli/dropin/glslc_command.hpp"
#include "plugin/spirv/spirv_helper.hpp"
#include "plugin/support/text.hpp"
#include "plugin/support/word_list.hpp"
#include "plugin/system/console.hpp"
#include "plugin/system/files.hpp"

namespace shaderkiln {
namespace {

constexpr std::string_view programName = "shaderkiln-glslc";

using Input = GlslcCommand::Input;
using Product = GlslcCommand::Product;

void emit(const std::string& path, std::string_view bytes) {
    if (path == "-") {
        printOutput(bytes);
    } else {
        writeFile(path, bytes);
    }
}

std::string formatModule(std::span<const uint32_t> module, GlslcCommand::Format format) {
    constexpr size_t wordsPerLine = 4;
    switch (format) {
        case GlslcCommand::Format::Numbers: return wordList(module, wordsPerLine, "") + '\n';
        case GlslcCommand::Format::CInitializer: return '{' + wordList(module, wordsPerLine, "") + "}\n";
        case GlslcCommand::Format::Binary: break;
    }
    return std::string(bytesOf(module));
}

class Glslc {
public:
    explicit Glslc(const GlslcCommand& command) : command_(command) {}

    int run() {
        bool succeeded = true;
        for (const Input& input : command_.inputs) {
            try {
                succeeded &= process(input);
            } catch (const Failure& failure) {
                printError(formatText("{}: error: {}\n", programName, failure.what()));
                succeeded = false;
            }
        }
        std::string totals;
        if (warnings_ != 0) appendItem(totals, counted(warnings_, "warning"));
        if (errors_ != 0) appendItem(totals, counted(errors_, "error"), " and ");
        if (!totals.empty()) printError(totals + " generated.\n");
        return succeeded ? 0 : 1;
    }

private:
    bool process(const Input& input) {
        const bool piped = input.path == "-";
        Source source{piped ? "<stdin>" : input.path, piped ? readStandardInput() : readRequiredFile(input.path),
                      input.stage};
        CompileOptions options = command_.options;
        hideCheckoutFolder(options, input.path);
        Compilation compilation(std::move(options), files_);

        std::optional<std::string> result;
        if (command_.product >= Product::Preprocessed) {
            // Preprocessing needs no stage, but for the macros that tell the stages apart.
            source.stage = source.stage.value_or(Stage::Vertex);
            result = compilation.preprocess(std::move(source));
            report(compilation);
        } else {
            std::optional<std::vector<uint32_t>> module = compile(compilation, std::move(source));
            report(compilation);
            if (module) result = finish(std::move(*module), input);
        }
        if (!result) return false;

        if (command_.product == Product::Dependencies) {
            emit(command_.depfile.empty() ? destination(input) : command_.depfile, rule(input, compilation));
            return true;
        }
        if (command_.writeDepfile) {
            emit(command_.depfile.empty() ? target(input) + ".d" : command_.depfile, rule(input, compilation));
        }
        emit(destination(input), *result);
        return true;
    }

    static std::optional<std::vector<uint32_t>> compile(Compilation& compilation, Source source) {
        if (!compilation.add(std::move(source)) || !compilation.link(StageMatching::Separate)) return std::nullopt;
        return compilation.generateSpirv(compilation.stages().front());
    }

    std::optional<std::string> finish(std::vector<uint32_t> module, const Input& input) {
        const bool assembly = command_.product == Product::Assembly;
        SpirvJob job{.module = std::move(module),
                     .target = command_.options.target,
                     .optimization = command_.optimization,
                     .preserveBindings = command_.preserveBindings,
                     .disassemble = assembly};
        const SpirvResult result = tools_.run({.job = std::move(job), .useCache = true});
        if (!result.error.empty()) {
            ++errors_;
            printError(formatText("{}: error: {}\n", input.path, result.error));
            return std::nullopt;
        }
        // This says nothing about the shader, so -Werror leaves it a warning.
        if (!result.warning.empty() && command_.options.warnings != WarningPolicy::Suppress && !warnedOfTools_) {
            warnedOfTools_ = true;
            ++warnings_;
            printError(formatText("{}: warning: {}\n", input.path, result.warning));
        }
        if (assembly) return result.assembly;
        return formatModule(result.module, command_.format.value_or(GlslcCommand::Format::Binary));
    }

    void report(const Compilation& compilation) {
        std::string text;
        for (const Diagnostic& diagnostic : compilation.diagnostics()) {
            ++(diagnostic.severity == Severity::Error ? errors_ : warnings_);
            text += renderDiagnostic(diagnostic, compilation.sources());
        }
        printError(text + includeHints(compilation.diagnostics(), compilation.dependencies(), "note: "));
    }

    /// The module's file. Without `-o` it is `lit.vert.spv` for `lit.vert`, but `lit.spv` for `lit.glsl`.
    std::string target(const Input& input) const {
        const bool outputIsModule = command_.product != Product::Dependencies && command_.output != "-";
        if (outputIsModule && !command_.output.empty()) return command_.output;
        const std::string_view name = fileNameOf(input.path);
        const bool keepExtension = parseShaderName(name) && extensionOf(name) != "glsl";
        return std::string(keepExtension ? name : withoutExtension(name)) +
               (command_.product == Product::Assembly ? ".spvasm" : ".spv");
    }

    std::string destination(const Input& input) const {
        if (!command_.output.empty()) return command_.output;
        if (command_.product >= Product::Preprocessed) return "-";
        return command_.product == Product::LinkedModule ? "a.spv" : target(input);
    }

    std::string rule(const Input& input, const Compilation& compilation) const {
        std::vector<std::string> prerequisites = compilation.dependencies().included;
        if (input.path != "-") prerequisites.insert(prerequisites.begin(), input.path);
        if (!command_.depfileTarget.empty()) return depfileRule(command_.depfileTarget, prerequisites);
        return depfileRule(escapeForDepfile(target(input)), prerequisites);
    }

    const GlslcCommand& command_;
    DiskFiles files_;
    SpirvHelper tools_;
    size_t errors_ = 0;
    size_t warnings_ = 0;
    bool warnedOfTools_ = false;
};

int run(std::span<const std::string_view> words) {
    const GlslcCommand command = parseGlslcCommand(words);
    if (command.information.empty()) return Glslc(command).run();
    printOutput(command.information);
    return 0;
}

}  // namespace
}  // namespace shaderkiln

int main(int argc, char** argv) {
    return shaderkiln::runDropIn(shaderkiln::programName, shaderkiln::run, argc, argv);
}
