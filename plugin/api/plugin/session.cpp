#include "plugin/api/plugin/session.hpp"

#include "compiler/base/paths.hpp"
#include "plugin/api/plugin/cook_files.hpp"
#include "plugin/build/set_sharing.hpp"
#include "plugin/emit/pack/pack.hpp"
#include "plugin/model/project_file.hpp"
#include "plugin/model/sources.hpp"

using namespace shaderkiln;

namespace {

std::optional<std::string> textOf(const char* text) {
    return text != nullptr && *text != '\0' ? std::optional<std::string>(text) : std::nullopt;
}

std::vector<std::string> textsOf(ShaderkilnStrings strings, std::string_view member) {
    std::vector<std::string> list;
    while (list.size() < strings.count) {
        if (strings.items == nullptr || strings.items[list.size()] == nullptr) {
            fail("item {} of the recipe's {} is NULL", list.size(), member);
        }
        list.emplace_back(strings.items[list.size()]);
    }
    return list;
}

OptionList optionsOf(const ShaderkilnRecipe& recipe) {
    OptionList options;
    for (const auto& [name, texts] :
         {std::pair("include_directories", recipe.include_directories), std::pair("defines", recipe.defines),
          std::pair("permutations", recipe.permutations)}) {
        for (std::string& text : textsOf(texts, name)) options.push_back(optionValue(name, std::move(text)));
    }
    if (textOf(recipe.target_env)) options.push_back(optionValue("target_env", recipe.target_env));
    if (textOf(recipe.optimize)) options.push_back(optionValue("optimize", recipe.optimize));

    uint32_t flags = recipe.flags;
    const auto take = [&](uint32_t flag, std::string_view name, const char* text = "true") {
        if ((flags & flag) != 0) options.push_back(optionValue(name, text));
        flags &= ~flag;
    };
    take(SHADERKILN_DEBUG_INFO, "debug_info");
    take(SHADERKILN_WARNINGS_AS_ERRORS, "warnings_as_errors");
    take(SHADERKILN_NO_VALIDATE, "validate", "false");
    take(SHADERKILN_REQUIRE_VALIDATION, "require_validation");
    take(SHADERKILN_PEDANTIC, "pedantic");
    take(SHADERKILN_RELAXED_RULES, "relaxed_rules");
    take(SHADERKILN_KEEP_NAMES, "keep_names");
    take(SHADERKILN_OPTIMIZE_ACROSS_STAGES, "optimize_across_stages");
    if (flags != 0) fail("the recipe has the unknown flags {:#x}", flags);
    return options;
}

Recipe recipeOf(const ShaderkilnRecipe& given, const char* entryText, SourceFiles& files) {
    const SourceGroup entry = textOf(entryText) ? parseEntry(entryText, "the entry") : SourceGroup();
    const auto refuse = [](std::string_view key) {
        fail("a cook makes one program in memory, so its entry cannot have \"{}\"", key);
    };
    if (entry.project) refuse("project");
    OptionList options = optionsOf(given);
    for (const OptionValue& value : entry.options) {
        constexpr auto forDisk =
            std::to_array<std::string_view>({"single", "flat", "pack", "output_directory", "embed_directory"});
        if (std::ranges::count(forDisk, value.option->name) != 0) refuse(value.option->name);
        options.push_back(value);
    }
    Settings settings = mergeOptions(options, files);

    std::vector<ProgramSource> sources;
    for (std::string& path : textsOf(given.sources, "sources"))
        sources.push_back(resolveSource({std::move(path)}, settings, files));
    for (const SourceOptions& source : entry.sources) sources.push_back(resolveSource(source, settings, files));
    if (sources.empty()) fail("the recipe has no sources");

    const std::string stem(withoutExtension(moduleNameOf(sources.front())));
    Recipe recipe{makeProgram(entry.name.value_or(textOf(given.name).value_or(stem)), std::move(sources)),
                  std::move(settings)};
    recipe.root = recipe.settings.sourceRoot;
    checkRecipe(recipe);
    requireSpirv(recipe);
    return recipe;
}

/// A tool may ship the library and its helpers in one folder. An installation keeps libraries and programs apart.
std::string defaultHelperFolder() {
    const std::string own(folderOf(os::libraryPath()));
    const auto isBeside = [&](const char* helper) { return exists(joinPath(own, helper) + os::executableSuffix); };
    return isBeside(SpirvHelper::name) || isBeside(httpHelperName) || isBeside(Translator::name)
               ? own
               : joinPath(own, PROGRAMS_FROM_LIBRARY);
}

OutputFiles filesOf(const ShaderkilnFolder& folder) {
    OutputFiles files;
    for (size_t index = 0; index < folder.output_count; ++index) {
        const ShaderkilnOutput* output = folder.outputs != nullptr ? &folder.outputs[index] : nullptr;
        if (output == nullptr || output->name == nullptr || output->bytes == nullptr) fail("an output to pack is NULL");
        files.push_back({output->name, Blob(std::string(static_cast<const char*>(output->bytes), output->size))});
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
    CookFiles recorded(files);
    try {
        cookInto(*result, recipeOf(recipe, entry, recorded), recorded);
    } catch (const std::exception& error) {
        result->refuse(error.what());
    } catch (...) {
        result->refuse("the host's function for reading files threw an exception");
    }
    result->setDependencies(recorded.lookups());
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
        result->refuse(failure.what());
    }
    return result;
}

void ShaderkilnSession::cookInto(Result& result, const Recipe& recipe, SourceFiles& files) {
    if (!services_) throw Failure(problem_);
    Snapshot snapshot(recipe, files);
    ProgramOutputs program = buildProgram(snapshot, *services_).program;
    if (!recipe.settings.sharedSets.empty()) shareSets(std::array{SetSharer{&recipe, &program}}, files, *services_);

    for (const Message& message : program.messages) result.addDiagnostic(message);
    if (!warnedOfCache_) {
        const std::optional<std::string> trouble = services_->cache.trouble();
        if (trouble && !warnedOfCache_.exchange(true)) {
            result.addDiagnostic(Message::about("", Severity::Warning, "cache", *trouble));
        }
    }
    if (program.succeeded) {
        result.setEmbedded(recipe, program);
        result.setOutputs(recipe, std::move(program.files));
    }
    result.not_validated_count = program.notValidated;
    result.status = program.succeeded ? SHADERKILN_DONE : SHADERKILN_WRONG_SHADER;
}
