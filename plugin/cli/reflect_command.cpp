#include <algorithm>
#include <functional>
#include <thread>

#include "compiler/base/paths.hpp"
#include "plugin/base/system/console.hpp"
#include "plugin/base/system/files.hpp"
#include "plugin/build/assemble.hpp"
#include "plugin/build/build_program.hpp"
#include "plugin/cli/commands.hpp"
#include "plugin/cli/reflection_table.hpp"
#include "plugin/emit/pack/pack.hpp"
#include "plugin/emit/reflect/reflection_json.hpp"
#include "plugin/emit/reflect/spirv_module.hpp"
#include "plugin/emit/reflect/spirv_reflection.hpp"

namespace shaderkiln {
namespace {

/// Returns the content of one of a program's outputs.
using OutputReader = std::function<std::string(std::string_view name)>;

/// The manifest, with each reflection in place of its file's name.
Json expandManifest(const OutputReader& read, std::string_view folder) {
    Json manifest = parseVersionedJson(read(manifestName), manifestFormat, joinPath(folder, manifestName));
    for (Json& variant : manifest.at("variants")) {
        const auto name = variant.at("reflection").get<std::string>();
        variant["reflection"] = parseVersionedJson(read(name), reflectionFormat, joinPath(folder, name));
        variant.erase("modules");
    }
    manifest.erase("format");
    return manifest;
}

/// The folder of the built program that `path` is, or whose manifest it is.
std::optional<std::string> builtFolder(const std::string& path) {
    if (fileNameOf(path) == manifestName) return std::string(folderOf(path));
    return exists(joinPath(path, manifestName)) ? std::optional(path) : std::nullopt;
}

/// By its content too, since projects call their modules all kinds of things.
bool isSpirvFile(const std::string& path, std::string_view bytes) {
    return extensionOf(path) == "spv" || bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

Json expandManifest(const OutputFiles& files, std::string_view folder) {
    const auto read = [&](std::string_view name) {
        const auto file = std::ranges::find(files, name, &OutputFile::name);
        if (file == files.end()) fail("'{}' is missing", joinPath(folder, name));
        return file->bytes;
    };
    return expandManifest(read, folder);
}

/// A pack that has lost its start is still no shader.
bool isPackFile(const std::string& path, std::string_view bytes) {
    return startsLikePack(bytes) || extensionOf(path) == "pack";
}

/// As a program of one variant.
Json reflectModule(const std::string& path) {
    const std::string bytes = readRequiredFile(path);
    ProgramReflection reflection;
    try {
        for (const StageReflection& entryPoint : reflectSpirv(wordsOfSpirvFile(bytes))) reflection.add(entryPoint);
    } catch (const Failure& failure) {
        fail("'{}' is no SPIR-V shader, or a damaged one: {}", path, failure.what());
    }
    const Json variant = {{"defines", Json::object()}, {"reflection", Json::parse(reflectionJson(reflection))}};
    return {{"name", fileNameOf(path)}, {"variants", Json::array({variant})}};
}

/// Returns whether every program compiled.
bool addCompiled(const Selection& selection, Json& programs) {
    Plan plan = makePlan(selection);
    requireSpirv(plan);
    DiskFiles files;
    Services services(CacheSettings(), std::thread::hardware_concurrency());
    bool succeeded = true;
    for (Recipe& recipe : plan.recipes) {
        // Reflection does not depend on these, but for the slots of what optimizing leaves.
        Settings& settings = recipe.settings;
        settings.validate = settings.embed = settings.embedC = false;
        settings.debugInfo = DebugLevel::None;
        if (settings.translations.empty()) {
            settings.optimization = Optimization::None;
            for (NamedVariant& variant : settings.namedVariants) variant.optimization.reset();
        }
        Snapshot snapshot(recipe, files);
        const ProgramOutputs cooked = buildProgram(snapshot, services).program;
        for (const Message& message : cooked.messages) printError(message.rendered);
        succeeded &= cooked.succeeded;
        if (cooked.succeeded) programs.push_back(expandManifest(cooked.files, recipe.program.name));
    }
    return succeeded;
}

std::string tables(const Json& programs) {
    std::string text;
    for (const Json& program : programs) {
        for (const Json& variant : program.at("variants")) {
            std::string heading = program.at("name").get<std::string>();
            if (variant.contains("name")) heading += ' ' + variant["name"].get<std::string>();
            for (const auto& define : variant.at("defines").items()) {
                heading += formatText(" {}={}", define.key(), define.value().get<std::string>());
            }
            appendItem(text, heading + '\n' + reflectionTable(variant.at("reflection")), "\n");
        }
    }
    return text;
}

}  // namespace

ExitStatus ReflectCommand::run() const {
    Json programs = Json::array();
    Selection sources = selection;
    sources.arguments.sources.clear();
    for (const SourceOptions& argument : selection.arguments.sources) {
        const std::string& path = argument.path;
        if (const std::optional<std::string> folder = builtFolder(path)) {
            const auto read = [&](std::string_view name) { return readRequiredFile(joinPath(*folder, name)); };
            programs.push_back(expandManifest(read, *folder));
        } else if (const std::string bytes = readFile(path).bytes; isPackFile(path, bytes)) {
            for (const UnpackedProgram& program : unpackPrograms(readRequiredFile(path), path))
                programs.push_back(expandManifest(program.files, joinPath(path, program.name)));
        } else if (isSpirvFile(path, bytes)) {
            programs.push_back(reflectModule(path));
        } else {
            sources.arguments.sources.push_back(argument);
        }
    }
    const bool onlyBuilt = !selection.arguments.sources.empty() && sources.arguments.sources.empty();
    const bool succeeded = onlyBuilt || addCompiled(sources, programs);
    printOutput(json ? jsonText({{"format", reflectionFormat}, {"programs", std::move(programs)}}) : tables(programs));
    return succeeded ? ExitStatus::Done : ExitStatus::WrongShader;
}

}  // namespace shaderkiln
