#include "compiler/api/convert.hpp"
#include "compiler/lang/language_version.hpp"
#include "compiler/opt/optimizer.hpp"

namespace shaderkiln {
namespace {

static_assert(indexOf(glsl::ResourceKind::UnorderedAccess) == indexOf(ResourceClass::UnorderedAccess) &&
                  indexOf(glsl::RelaxedRules::Storage::PushConstant) == indexOf(BlockStorage::PushConstant),
              "the public enumerations mirror the compiler's");

LanguageVersion versionNamed(const std::string& text) {
    const std::optional<LanguageVersion> version = languageVersionNamed(text);
    if (!version) throw WrongSetting(formatText("'{}' is no version of GLSL", text));
    return *version;
}

void applyLanguage(CompileOptions& options, const glsl::Settings& settings) {
    for (const auto& [name, value] : settings.defines) options.macros.push_back({name, value});
    for (const std::string& name : settings.undefines) options.macros.push_back({name});
    options.preamble = settings.preamble;
    options.includeDirectories = settings.includeDirectories;
    options.defaultVersion = versionNamed(settings.defaultVersion);
    if (!settings.forcedVersion.empty()) options.forcedVersion = versionNamed(settings.forcedVersion);
    if (settings.pedantic) options.lapses = LapsePolicy::Refuse;
    options.downgradesErrors = settings.relaxedErrors;
    if (settings.warningsAsErrors) options.warnings = WarningPolicy::AsErrors;
    if (settings.suppressWarnings) options.warnings = WarningPolicy::Suppress;
    if (const std::optional<glsl::RelaxedRules>& rules = settings.relaxedRules) {
        options.relaxedRules = {true,
                                {rules->uniformBlock, rules->uniformSet, rules->uniformBinding},
                                {rules->counterBlock, rules->counterSet}};
        for (const auto& [block, storage] : rules->storageByBlock)
            options.relaxedRules.storageByBlock[block] = static_cast<BlockStorage>(storage);
    }
}

void applyTarget(CompileOptions& options, const glsl::Settings& settings) {
    options.target = settings.target == glsl::Target::OpenGl ? Target{Api::OpenGl}
                                                             : Target::forVulkan(static_cast<uint8_t>(settings.target));
    if (settings.spirvMinorVersion) options.target.spirv = {*settings.spirvMinorVersion};
    if (options.target.spirv > Target::newestSpirv)
        throw WrongSetting(formatText("there is no SPIR-V 1.{}", options.target.spirv.minor));
    if (const std::optional<std::string> problem = options.limits.parse(settings.limits)) throw WrongSetting(*problem);
}

OptimizerOptions optimizerOptionsOf(const glsl::Optimization& given) {
    OptimizerOptions options{
        .level = given.goal == glsl::Optimization::Goal::Size ? Optimization::Size : Optimization::Performance,
        .preserveBindings = given.preserveBindings};
    for (const std::string& name : given.disabledPasses) {
        const std::optional<Pass> pass = passNamed(name);
        if (!pass)
            throw WrongSetting(formatText("'{}' is no pass of the optimizer; choose from {}", name, passNames()));
        options.disabledPasses.add(*pass);
    }
    return options;
}

void applyCode(CompileOptions& options, const glsl::Settings& settings) {
    DebugInfo& debug = options.debugInfo;
    debug = {.lines = settings.debugInfo,
             .nonSemantic = settings.nonSemanticDebugInfo || settings.nonSemanticSource,
             .nonSemanticSource = settings.nonSemanticSource,
             .recordsOptions = settings.recordOptions};
    const bool describes = debug.lines || debug.nonSemantic;
    if (describes && settings.stripNames)
        throw WrongSetting("debug information needs the names that stripNames removes");
    debug.stripNames = settings.stripNames || (settings.optimization && !describes);
    if (settings.optimization) options.optimizer = optimizerOptionsOf(*settings.optimization);
    options.maxIdBound = settings.maxIdBound;
    options.entryPointName = settings.entryPoint;
    options.exportFunctions = settings.exportFunctions;
    options.keepUncalledFunctions = settings.keepUncalledFunctions;
    options.invertY = settings.invertY;
    options.nanClamp = settings.nanClamp;
    options.discardTerminates = settings.discardTerminates;
}

void applyInterface(CompileOptions& options, const glsl::Settings& settings) {
    options.requireMatchingOutputs = settings.requireMatchingOutputs;
    options.trimVaryings = settings.trimVaryings;
    options.autoMapLocations = settings.autoMapLocations;
    options.uniformLocations = settings.uniformLocations;
    options.firstUniformLocation = settings.firstUniformLocation;
    options.autoMapBindings = settings.autoMapBindings;
    options.bindsLikeGlslang = settings.bindLikeGlslang;
    options.bindingsPerClass = settings.bindingsPerKind;
    for (const glsl::BindingShift& shift : settings.bindingShifts) {
        options.bindingShifts.push_back(
            {.resources = static_cast<ResourceClass>(shift.kind), .base = shift.base, .set = shift.set});
        if (shift.stage) options.bindingShifts.back().stage = static_cast<Stage>(*shift.stage);
    }
    for (const auto& [stage, set] : settings.defaultSets) options.defaultSets[static_cast<Stage>(stage)] = set;
    options.combineSamplers = settings.combineSamplers;
    options.hlslResourceClasses = settings.hlslResourceKinds;
    options.hlslOffsets = settings.hlslOffsets;
}

}  // namespace

CompileOptions compileOptionsOf(const glsl::Settings& settings) {
    CompileOptions options;
    applyLanguage(options, settings);
    applyTarget(options, settings);
    applyCode(options, settings);
    applyInterface(options, settings);
    return options;
}

}  // namespace shaderkiln
