#include "compiler/compilation.hpp"

#include "compiler/compat/builtin_symbols.hpp"
#include "compiler/compat/tree.hpp"
#include "compiler/link/link.hpp"
#include "compiler/link/rewrites.hpp"
#include "compiler/lint/lint.hpp"
#include "compiler/opt/optimizer.hpp"
#include "compiler/parse/parser.hpp"
#include "compiler/preprocess/printer.hpp"
#include "compiler/reflect/reflect.hpp"
#include "compiler/sema/core/remedies.hpp"
#include "compiler/sema/unit.hpp"
#include "compiler/spirv/generate.hpp"

namespace shaderkiln {
namespace {

std::vector<uint32_t> optimized(Workspace& workspace, const Shader& shader, std::span<const uint32_t> module) {
    std::optional<std::vector<uint32_t>> result = optimize(module, workspace.options.optimizer);
    if (!result) {
        workspace.diagnostics.fatal(shader.start, Diag::Unsupported,
                                    "the module is not valid SPIR-V; check what GL_EXT_spirv_intrinsics spells out");
    }
    constexpr size_t boundWord = 3;
    const uint32_t bound = (*result)[boundWord];
    if (bound > workspace.options.maxIdBound.value_or(bound)) {
        workspace.diagnostics.error(shader.start, Diag::SpirvLimit,
                                    "the module needs an id bound of {}, but at most {} is allowed", bound,
                                    *workspace.options.maxIdBound);
    }
    return std::move(*result);
}

}  // namespace

struct Compilation::State {
    State(CompileOptions options, FileSystem& files)
        : workspace(std::move(options)), includes(files, workspace.options) {
        workspace.options.keepUncalledFunctions |= workspace.options.exportFunctions;
        if (workspace.options.downgradesErrors) workspace.diagnostics.downgradeErrors();
    }

    /// Returns whether the phase reported no error.
    template <typename Phase>
    bool attempt(Phase phase) {
        const size_t errorsBefore = workspace.diagnostics.errorCount();
        try {
            phase();
        } catch (const Abandoned&) {
            return false;
        }
        return workspace.diagnostics.errorCount() == errorsBefore;
    }

    /// Takes the path and the text.
    void start(Preprocessor& preprocessor, Source& source) {
        if (source.stageIsForced) preprocessor.ignoreStagePragmas();
        latestLacksStage = false;
        latestStatedVersion.reset();
        const size_t size = source.text.size();
        preprocessor.start(std::move(source.path), std::move(source.text), source.stage, source.macros);
        int number = 0;
        for (const SourceString& string : source.laterStrings)
            workspace.sources.beginString(preprocessor.startOfUnit(), size - string.offset, ++number, string.name);
        latestStatedVersion = preprocessor.statedVersion();
    }

    template <typename Consume>
    bool runPreprocessor(Source source, Preprocessor::Purpose purpose, Consume consume) {
        Dialect dialect;
        Preprocessor preprocessor(workspace, includes, dialect, purpose);
        const bool succeeded = attempt([&] {
            start(preprocessor, source);
            consume(preprocessor);
        });
        latestStage = preprocessor.stage();
        return succeeded;
    }

    /// What a debugger needs to compile the unit again.
    void noteOrigin(Shader& unit, size_t earlierInclusions, const std::vector<MacroOption>& ownMacros) const {
        const std::deque<Inclusion>& all = workspace.sources.inclusions();
        for (size_t index = earlierInclusions; index < all.size(); ++index) {
            if (all[index].path != commandLinePath) unit.inclusions.push_back(&all[index]);
        }
        const auto isRecorded = [&](const MacroOption& macro) {
            const Name name = workspace.names.find(macro.name.substr(0, macro.name.find('(')));
            return !workspace.options.debugInfo.omitsIdleOptions ||
                   (name && workspace.macroUses.get(name).latestUnit == unit.start);
        };
        for (const std::vector<MacroOption>* macros : {&workspace.options.macros, &ownMacros})
            std::ranges::copy_if(*macros, std::back_inserter(unit.recordedMacros), isRecorded);
    }

    void announce(Stage stage) { workspace.diagnostics.setActivity(formatText("Linking {} stage", describe(stage))); }

    Workspace workspace;
    IncludeSearch includes;
    std::deque<Shader> units;
    std::map<Stage, Shader> linked;
    std::optional<Stage> latestStage;
    std::optional<LanguageVersion> latestStatedVersion;
    bool latestLacksStage = false;
    bool latestIsSound = false;
};

Compilation::Compilation(CompileOptions options, FileSystem& files)
    : state_(std::make_unique<State>(std::move(options), files)) {}

Compilation::~Compilation() = default;

CompileOptions& Compilation::options() {
    return state_->workspace.options;
}

std::optional<std::string> Compilation::preprocess(Source source) {
    std::string text;
    const auto print = [&](Preprocessor& preprocessor) { text = printTokens(preprocessor, sources()); };
    return state_->runPreprocessor(std::move(source), Preprocessor::Purpose::Print, print)
               ? std::optional(std::move(text))
               : std::nullopt;
}

bool Compilation::scan(Source source) {
    return state_->runPreprocessor(std::move(source), Preprocessor::Purpose::Scan, [](Preprocessor& preprocessor) {
        while (!preprocessor.next().is(TokenKind::End)) continue;
    });
}

bool Compilation::add(Source source) {
    Workspace& workspace = state_->workspace;
    Shader& unit = state_->units.emplace_back();
    state_->latestStage = source.stage;
    if (workspace.index) workspace.index->dialect = &unit.dialect;
    const size_t earlierDiagnostics = diagnostics().size();
    state_->latestIsSound = state_->attempt([&] {
        Preprocessor preprocessor(workspace, state_->includes, unit.dialect, Preprocessor::Purpose::Compile);
        const size_t earlierInclusions = sources().inclusions().size();
        state_->start(preprocessor, source);
        unit.start = preprocessor.startOfUnit();
        Checker checker(workspace, unit);
        Parser parser(preprocessor, checker);
        parser.readFirstToken();
        state_->latestStage = preprocessor.stage();
        state_->latestLacksStage = !state_->latestStage;
        if (state_->latestLacksStage) {
            workspace.diagnostics.fatal(
                unit.start, Diag::Stage,
                "the stage is not known; use a suffix such as .vert, or '#pragma shader_stage(vertex)'");
        }
        parser.parseUnit();
        unit.pragmas = preprocessor.pragmas();
        finishUnit(checker);
        const DebugInfo& debug = workspace.options.debugInfo;
        if (debug.lines || debug.nonSemantic) state_->noteOrigin(unit, earlierInclusions, source.macros);
        if (workspace.options.exportFunctions) checkExports(workspace.diagnostics, unit);
    });
    if (!state_->latestIsSound)
        addRemedies(workspace.diagnostics.amendable().subspan(std::min(earlierDiagnostics, diagnostics().size())),
                    unit.dialect, sources());
    return state_->latestIsSound;
}

bool Compilation::link(StageMatching matching) {
    Workspace& workspace = state_->workspace;
    const bool succeeded = state_->attempt([&] {
        std::vector<Shader*> shaders;
        for (const Stage stage : stages()) {
            std::vector<const Shader*> units;
            for (const Shader& unit : state_->units) {
                if (unit.stage() == stage) units.push_back(&unit);
            }
            state_->announce(stage);
            Shader& shader = state_->linked[stage] = mergeUnits(workspace, units);
            resolveCalls(workspace, shader);
            if (!workspace.options.exportFunctions) completeModes(workspace, shader);
            shaders.push_back(&shader);
        }
        if (matching == StageMatching::Program) matchStages(workspace, shaders);
        for (Shader* shader : shaders) {
            state_->announce(shader->stage());
            completeSizes(workspace, *shader);
        }
        if (workspace.options.trimVaryings && matching == StageMatching::Program) trimVaryings(shaders);
        if (!workspace.options.target.isSpirv()) return;
        for (Shader* shader : shaders) {
            if (workspace.options.combineSamplers) combineSamplers(workspace, *shader);
        }
        const size_t together = matching == StageMatching::Program ? shaders.size() : 1;
        for (size_t first = 0; first < shaders.size(); first += together) {
            gatherLooseUniforms(workspace, std::span(shaders).subspan(first, together));
            if (workspace.options.isMappedLater) continue;
            mapInterfaces(workspace.options, std::span(shaders).subspan(first, together));
        }
    });
    workspace.diagnostics.setActivity({});
    if (!succeeded || !workspace.options.lints) return succeeded;
    return state_->attempt([&] {
        for (const auto& [stage, shader] : state_->linked) lintShader(workspace, shader);
    });
}

void Compilation::map() {
    std::vector<Shader*> shaders;
    for (auto& [stage, shader] : state_->linked) shaders.push_back(&shader);
    mapInterfaces(options(), shaders);
}

std::vector<Stage> Compilation::stages() const {
    StageSet present;
    for (const Shader& unit : state_->units) present.add(unit.stage());
    std::vector<Stage> stages;
    for (; !present.empty(); present.remove(present.first())) stages.push_back(present.first());
    return stages;
}

std::optional<Stage> Compilation::latestStage() const {
    return state_->latestStage;
}

bool Compilation::latestLacksStage() const {
    return state_->latestLacksStage;
}

std::optional<LanguageVersion> Compilation::latestStatedVersion() const {
    return state_->latestStatedVersion;
}

std::optional<std::vector<uint32_t>> Compilation::generateSpirv(Stage stage, ModuleOrigins* origins) {
    Workspace& workspace = state_->workspace;
    const CompileOptions& options = workspace.options;
    const Shader& shader = state_->linked.at(stage);
    std::vector<uint32_t> module;
    const bool succeeded = state_->attempt([&] {
        module = generateModule(workspace, shader, origins);
        // The optimizer works from an entry point.
        if (options.optimizer.level != Optimization::None && shader.entryPoint)
            module = optimized(workspace, shader, module);
    });
    if (!succeeded) return std::nullopt;
    return module;
}

StageReflection Compilation::reflect(Stage stage) const {
    return reflectStage(state_->linked.at(stage), state_->workspace.options);
}

ActiveInterface Compilation::queryInterface(const QueryOptions& options) const {
    std::vector<const Shader*> shaders;
    for (const auto& [stage, shader] : state_->linked) shaders.push_back(&shader);
    return findActiveInterface(shaders, options);
}

std::string Compilation::dumpLatestUnit() const {
    return state_->latestIsSound ? dumpTree(state_->units.back(), sources()) : "";
}

std::string Compilation::dumpLatestBuiltins() const {
    return dumpBuiltinSymbols(state_->units.back().dialect);
}

std::string Compilation::dumpStage(Stage stage) const {
    const auto found = state_->linked.find(stage);
    return found == state_->linked.end() ? "" : dumpTree(found->second, sources());
}

std::span<const Diagnostic> Compilation::diagnostics() const {
    return state_->workspace.diagnostics.all();
}

const SourceMap& Compilation::sources() const {
    return state_->workspace.sources;
}

const Dependencies& Compilation::dependencies() const {
    return state_->includes.dependencies();
}

MacroUse Compilation::useOfMacro(std::string_view name) const {
    const Name known = state_->workspace.names.find(name);
    return known ? state_->workspace.macroUses.get(known) : MacroUse();
}

bool Compilation::dependsOnMacro(std::string_view name) const {
    // Defining a reserved or a predefined name has effects of its own.
    if (name.starts_with("GL_") || name.find("__") != std::string_view::npos || name == "VULKAN" || name == "defined")
        return true;
    const MacroUse use = useOfMacro(name);
    if (use.tested || use.expanded || use.mentioned) return true;
    // Any token of that spelling would have been expanded, had the macro been defined.
    return !use.isOption && state_->workspace.names.find(name);
}

StageEnds Compilation::latestEnds() const {
    return endsOf(state_->units.back());
}

const Index* Compilation::index() const {
    return state_->workspace.index.get();
}

}  // namespace shaderkiln
