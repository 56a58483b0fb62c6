
#include "compiler/api/convert.hpp"
#include "compiler/base/paths.hpp"
#include "compiler/compilation.hpp"
#include "compiler/diag/render.hpp"

namespace shaderkiln {
namespace {

class CallersFiles final : public FileSystem {
public:
    explicit CallersFiles(const glsl::Settings& settings) : settings_(settings) {}

    FileContent read(const std::string& path) override {
        std::string normal = normalPath(path);
        std::optional<std::string> text = settings_.readInclude ? settings_.readInclude(normal) : std::nullopt;
        if (!text) return {};
        return {FileContent::Status::Read, std::move(*text), std::move(normal)};
    }

    std::optional<IncludedFile> resolve(const IncludeRequest& request) override {
        if (!settings_.resolveInclude) return std::nullopt;
        const std::string name(request.name);
        glsl::Include found =
            settings_.resolveInclude({name, std::string(request.requester), request.quoted, request.depth});
        if (!found.path.empty())
            return IncludedFile{std::move(found.path), {FileContent::Status::Read, std::move(found.text)}};
        if (found.text.empty()) return IncludedFile();
        return IncludedFile{name, {.status = FileContent::Status::Unreadable, .problem = std::move(found.text)}};
    }

private:
    const glsl::Settings& settings_;
};

Source ownSource(const glsl::Source& source) {
    return {source.path, source.text, static_cast<Stage>(source.stage)};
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

/// Fills in the report around `work`, which returns whether it succeeded.
template <typename Work>
void compileInto(glsl::Report& report, const glsl::Settings& settings, Work work) {
    CallersFiles files(settings);
    try {
        Compilation compilation(compileOptionsOf(settings), files);
        report.succeeded = work(compilation);
        for (const Diagnostic& diagnostic : compilation.diagnostics()) {
            report.diagnostics.push_back(publicDiagnostic(diagnostic, compilation.sources()));
        }
        report.includes = compilation.dependencies().included;
    } catch (const WrongSetting& wrong) {
        report.diagnostics = {
            {.id = "call", .message = wrong.what(), .rendered = formatText("error: {} [call]\n", wrong.what())}};
    }
}

}  // namespace

glsl::Program glsl::compileProgram(const std::vector<Source>& sources, const Settings& settings) {
    Program program;
    compileInto(program, settings, [&](Compilation& compilation) {
        bool added = true;
        for (const Source& source : sources) added &= compilation.add(ownSource(source));
        if (!added || !compilation.link(settings.matchStages ? StageMatching::Program : StageMatching::Separate))
            return false;
        for (const shaderkiln::Stage stage : compilation.stages()) {
            std::optional<std::vector<uint32_t>> spirv = compilation.generateSpirv(stage);
            if (!spirv) return false;
            program.stages.push_back({static_cast<Stage>(stage), std::move(*spirv), compilation.reflect(stage)});
        }
        return true;
    });
    if (!program.succeeded) program.stages.clear();
    return program;
}

glsl::Preprocessed glsl::preprocess(const Source& source, const Settings& settings) {
    Preprocessed result;
    compileInto(result, settings, [&](Compilation& compilation) {
        std::optional<std::string> text = compilation.preprocess(ownSource(source));
        if (text) result.text = std::move(*text);
        return text.has_value();
    });
    return result;
}

}  // namespace shaderkiln
