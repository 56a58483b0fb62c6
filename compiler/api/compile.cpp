#include <filesystem>
#include <shaderkiln/compiler.hpp>

#include "compiler/compilation.hpp"
#include "compiler/diag/render.hpp"
#include "compiler/opt/optimizer.hpp"

namespace shaderkiln {
namespace {

static_assert(indexOf(glsl::Stage::Fragment) == indexOf(Stage::Fragment) &&
                  indexOf(glsl::Stage::Callable) + 1 == stageCount,
              "the public stages mirror the compiler's");

class CallersFiles final : public FileSystem {
public:
    explicit CallersFiles(const glsl::Options& options) : options_(options) {}

    FileContent read(const std::string& path) override {
        std::string normal = std::filesystem::path(path).lexically_normal().generic_string();
        std::optional<std::string> text = options_.readInclude ? options_.readInclude(normal) : std::nullopt;
        if (!text) return {};
        return {FileContent::Status::Read, std::move(*text), std::move(normal)};
    }

private:
    const glsl::Options& options_;
};

CompileOptions compileOptionsOf(const glsl::Options& given) {
    CompileOptions options;
    options.target = given.target == glsl::Target::OpenGl ? Target{Api::OpenGl}
                                                          : Target::forVulkan(static_cast<uint8_t>(given.target));
    options.defaultVersion = {110, Profile::None};
    for (const auto& [name, value] : given.defines) options.macros.push_back({name, value});
    options.includeDirectories = given.includeDirectories;
    options.warnings = given.warningsAsErrors ? WarningPolicy::AsErrors : WarningPolicy::Report;
    options.debugInfo.lines = given.debugInfo;
    return options;
}

glsl::Module publicModule(std::vector<uint32_t> spirv, const StageReflection& reflection) {
    glsl::Module module{static_cast<glsl::Stage>(reflection.stage), std::move(spirv)};
    for (const ReflectedResource& resource : reflection.resources) {
        uint32_t count = 1;
        for (const uint32_t size : resource.array) count *= size;
        module.resources.push_back({resource.name, resource.descriptorType, resource.set, resource.binding, count});
    }
    if (reflection.pushConstants) module.pushConstantSize = reflection.pushConstants->size;
    if (reflection.workgroup) module.workgroupSize = reflection.workgroup->size;
    return module;
}

glsl::Diagnostic publicDiagnostic(const Diagnostic& diagnostic, const SourceMap& sources) {
    const Position position = sources.position(diagnostic.loc);
    return {.isError = diagnostic.severity == Severity::Error,
            .id = std::string(nameOf(diagnostic.id)),
            .file = std::string(position.file),
            .line = position.line,
            .column = position.column,
            .message = diagnostic.message,
            .rendered = renderDiagnostic(diagnostic, sources)};
}

std::optional<std::vector<glsl::Module>> modulesOf(Compilation& compilation, const std::vector<glsl::Source>& sources) {
    bool added = true;
    for (const glsl::Source& source : sources) {
        added &= compilation.add({source.path, source.text, static_cast<Stage>(source.stage)});
    }
    if (!added || !compilation.link(StageMatching::Program)) return std::nullopt;

    std::vector<glsl::Module> modules;
    for (const Stage stage : compilation.stages()) {
        std::optional<std::vector<uint32_t>> spirv = compilation.generateSpirv(stage);
        if (!spirv) return std::nullopt;
        modules.push_back(publicModule(std::move(*spirv), compilation.reflect(stage)));
    }
    return modules;
}

glsl::Result compileWith(const std::vector<glsl::Source>& sources, const glsl::Options& given, CompileOptions options) {
    CallersFiles files(given);
    Compilation compilation(std::move(options), files);
    glsl::Result result;
    if (std::optional<std::vector<glsl::Module>> modules = modulesOf(compilation, sources)) {
        result = {true, std::move(*modules)};
    }
    for (const Diagnostic& diagnostic : compilation.diagnostics()) {
        result.diagnostics.push_back(publicDiagnostic(diagnostic, compilation.sources()));
    }
    return result;
}

glsl::Result refusal(const std::string& message) {
    return {.diagnostics = {{.id = "call", .message = message, .rendered = formatText("error: {} [call]\n", message)}}};
}

}  // namespace

glsl::Result glsl::compile(const std::vector<Source>& sources, const Options& options) {
    return compileWith(sources, options, compileOptionsOf(options));
}

glsl::Result glsl::compileOptimized(const std::vector<Source>& sources, const Options& options,
                                    const Optimization& optimization) {
    using Level = shaderkiln::Optimization;
    CompileOptions own = compileOptionsOf(options);
    own.debugInfo.stripNames = !options.debugInfo;
    own.optimizer.level = optimization.goal == Optimization::Goal::Size ? Level::Size : Level::Performance;
    own.optimizer.preserveBindings = optimization.preserveBindings;
    for (const std::string& name : optimization.disabledPasses) {
        const std::optional<Pass> pass = passNamed(name);
        if (!pass) return refusal(formatText("'{}' is no pass of the optimizer; choose from {}", name, passNames()));
        own.optimizer.disabledPasses.add(*pass);
    }
    return compileWith(sources, options, std::move(own));
}

}  // namespace shaderkiln
