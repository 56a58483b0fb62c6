#include "plugin/api/plugin/session.hpp"

#include "compiler/base/paths.hpp"
#include "plugin/api/plugin/host_files.hpp"
#include "plugin/emit/pack/pack.hpp"
#include "plugin/model/project_file.hpp"

using namespace shaderkiln;

namespace {

std::optional<std::string> textOf(const char* text) {
    return text != nullptr && *text != '\0' ? std::optional<std::string>(text) : std::nullopt;
}

std::vector<std::string> listOf(ShaderkilnStrings strings, std::string_view member) {
    std::vector<std::string> list;
    while (list.size() < strings.count) {
        if (strings.items == nullptr || strings.items[list.size()] == nullptr) {
            fail("item {} of the recipe's {} is NULL", list.size(), member);
        }
        list.emplace_back(strings.items[list.size()]);
    }
    return list;
}

Recipe recipeOf(const ShaderkilnRecipe& given, const char* entryText, SourceFiles& files) {
    constexpr uint32_t knownFlags = SHADERKILN_DEBUG_INFO | SHADERKILN_WARNINGS_AS_ERRORS | SHADERKILN_NO_VALIDATE |
                                    SHADERKILN_REQUIRE_VALIDATION | SHADERKILN_PEDANTIC | SHADERKILN_RELAXED_RULES |
                                    SHADERKILN_KEEP_NAMES | SHADERKILN_OPTIMIZE_ACROSS_STAGES;
    if (const uint32_t unknown = given.flags & ~knownFlags) fail("the recipe has the unknown flags {:#x}", unknown);

    const SourceGroup entry = textOf(entryText) ? parseEntry(entryText, "the entry") : SourceGroup();
    if (entry.project || entry.output || entry.embedFolder || entry.pack || entry.options.flat ||
        entry.options.single) {
        fail(
            "a cook makes one program in memory, so its entry cannot have \"project\", \"single\", \"flat\", "
            "\"pack\" or an output directory");
    }
    const auto has = [&](uint32_t flag) { return (given.flags & flag) != 0; };
    const OptionSet options{.includeDirectories = listOf(given.include_directories, "include_directories"),
                            .defines = listOf(given.defines, "defines"),
                            .permutations = listOf(given.permutations, "permutations"),
                            .targetEnvironment = textOf(given.target_env),
                            .optimize = textOf(given.optimize),
                            .acrossStages = has(SHADERKILN_OPTIMIZE_ACROSS_STAGES),
                            .debugInfo = has(SHADERKILN_DEBUG_INFO) ? DebugLevel::Lines : DebugLevel::None,
                            .keepNames = has(SHADERKILN_KEEP_NAMES),
                            .warningsAsErrors = has(SHADERKILN_WARNINGS_AS_ERRORS),
                            .pedantic = has(SHADERKILN_PEDANTIC),
                            .relaxedRules = has(SHADERKILN_RELAXED_RULES),
                            .validate = has(SHADERKILN_NO_VALIDATE) ? std::optional(false) : std::nullopt,
                            .requireValidation = has(SHADERKILN_REQUIRE_VALIDATION)};
    Settings settings = applyOptions({&options, &entry.options});

    std::vector<SourceOptions> listed;
    for (std::string& path : listOf(given.sources, "sources")) listed.push_back({std::move(path)});
    listed.insert(listed.end(), entry.sources.begin(), entry.sources.end());
    if (listed.empty()) fail("the recipe has no sources");
    std::vector<ProgramSource> sources;
    for (SourceOptions& source : listed) {
        if (!source.stage) source.stage = entry.options.stage;
        sources.push_back(resolveSource(source, settings, files));
    }

    const std::string stem(withoutExtension(moduleNameOf(sources.front())));
    Recipe recipe{makeProgram(entry.name.value_or(textOf(given.name).value_or(stem)), std::move(sources)),
                  std::move(settings)};
    checkRecipe(recipe);
    requireSpirv(recipe);
    return recipe;
}

/// A tool may ship the library and its helpers in one folder. An installation keeps libraries and programs apart.
std::string defaultHelperFolder() {
    const std::string own(folderOf(os::libraryPath()));
    const auto isBeside = [&](const char* helper) { return exists(joinPath(own, helper) + os::executableSuffix); };
    return isBeside(SpirvHelper::name) || isBeside(SharedStore::helperName) || isBeside(Translator::name)
               ? own
               : joinPath(own, PROGRAMS_FROM_LIBRARY);
}

std::map<std::string, FileState> asTheHostSawThem(const std::map<std::string, FileState>& lookups) {
    std::map<std::string, FileState> seen;
    for (const auto& [path, state] : lookups) seen.emplace(normalPath(path), state);
    return seen;
}

OutputFiles filesOf(const ShaderkilnFolder& folder) {
    OutputFiles files;
    for (size_t index = 0; index < folder.output_count; ++index) {
        const ShaderkilnOutput* output = folder.outputs != nullptr ? &folder.outputs[index] : nullptr;
        if (output == nullptr || output->name == nullptr || output->bytes == nullptr) fail("an output to pack is NULL");
        files.push_back({output->name, std::string(static_cast<const char*>(output->bytes), output->size)});
    }
    return files;
}

}  // namespace

ShaderkilnSession::ShaderkilnSession(const ShaderkilnSessionOptions& options) {
    try {
        const std::optional<std::string> folder = textOf(options.helper_directory);
        services_.emplace(options.use_cache != 0 ? CacheSettings::fromEnvironment() : CacheSettings(),
                          size_t{options.extra_threads} + 1,
                          HelperSettings{folder ? *folder : defaultHelperFolder(), os::ErrorStream::Discard});
    } catch (const std::runtime_error& error) {
        problem_ = error.what();
    }
}

std::unique_ptr<Result> ShaderkilnSession::cook(const ShaderkilnRecipe& recipe, const char* entry,
                                                const ShaderkilnFiles* files) {
    auto result = std::make_unique<Result>();
    DiskFiles disk;
    HostFiles host(files != nullptr ? *files : ShaderkilnFiles());
    RecordedFiles recorded(files != nullptr ? static_cast<SourceFiles&>(host) : disk);
    const auto refuse = [&](const char* reason) {
        result->addDiagnostic(Message::about("", Severity::Error, "call", reason));
    };
    try {
        cookInto(*result, recipeOf(recipe, entry, recorded), recorded);
    } catch (const std::exception& error) {
        refuse(error.what());
    } catch (...) {
        refuse("the host's function for reading files threw an exception");
    }
    result->setDependencies(files != nullptr ? asTheHostSawThem(recorded.lookups()) : recorded.lookups());
    return result;
}

std::unique_ptr<Result> ShaderkilnSession::pack(std::span<const ShaderkilnFolder> programs) {
    auto result = std::make_unique<Result>();
    try {
        if (!services_) throw Failure(problem_);
        PackWriter writer;
        for (size_t index = 0; index < programs.size(); ++index)
            writer.add(filesOf(programs[index]), formatText("programs[{}]", index));
        result->setPack(writer.write(services_->workers));
    } catch (const Failure& failure) {
        result->addDiagnostic(Message::about("", Severity::Error, "call", failure.what()));
    }
    return result;
}

void ShaderkilnSession::cookInto(Result& result, const Recipe& recipe, SourceFiles& files) {
    if (!services_) throw Failure(problem_);
    Snapshot snapshot(recipe, files);
    ProgramOutputs program = buildProgram(snapshot, *services_).program;

    for (const Message& message : program.messages) result.addDiagnostic(message);
    if (!warnedOfCache_) {
        const std::optional<std::string> trouble = services_->cache.finish();
        if (trouble && !warnedOfCache_.exchange(true)) {
            result.addDiagnostic(Message::about("", Severity::Warning, "cache", *trouble));
        }
    }
    if (program.succeeded) result.setOutputs(recipe, std::move(program.files));
    result.setEmbedded(recipe, program.embedded);
    result.not_validated_count = program.notValidated;
    result.status = program.succeeded ? SHADERKILN_DONE : SHADERKILN_WRONG_SHADER;
}
