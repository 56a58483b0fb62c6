
#include <deque>

#include "compiler/base/paths.hpp"
#include "plugin/api/loader/unpack.hpp"
#include "plugin/base/system/console.hpp"
#include "plugin/base/system/files.hpp"
#include "plugin/build/build_program.hpp"
#include "plugin/build/set_sharing.hpp"
#include "plugin/cli/commands.hpp"
#include "plugin/cli/reflection_table.hpp"
#include "plugin/emit/device/needs.hpp"
#include "plugin/emit/outputs/program_folder.hpp"
#include "plugin/emit/pack/pack.hpp"
#include "plugin/emit/reflect/json_keys.hpp"
#include "plugin/emit/reflect/layout_hash.hpp"
#include "plugin/emit/reflect/reflection_json.hpp"
#include "plugin/emit/reflect/spirv_module.hpp"
#include "plugin/emit/reflect/spirv_reflection.hpp"

namespace shaderkiln {
namespace {

using Programs = std::vector<ProgramDescription>;

/// The folder of the built program that `path` is, or whose manifest it is.
std::optional<std::string> builtFolder(const std::string& path) {
    if (fileNameOf(path) == manifestName) return std::string(folderOf(path));
    return exists(joinPath(path, manifestName)) ? std::optional(path) : std::nullopt;
}

/// By its content too, since projects call their modules all kinds of things.
bool isSpirvFile(const std::string& path, std::string_view bytes) {
    return extensionOf(path) == "spv" || bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

/// A pack that has lost its start is still no shader.
bool isPackFile(const std::string& path, std::string_view bytes) {
    return startsLikePack(bytes) || extensionOf(path) == "pack";
}

/// As a program of one variant.
ProgramDescription reflectModule(const std::string& path) {
    const std::string bytes = readRequiredFile(path);
    try {
        const std::vector<uint32_t> words = wordsOfSpirvFile(bytes);
        const auto reflection = std::make_shared<ProgramReflection>(reflectSpirv(words));
        // A module does not say what it is for, so this is the first Vulkan that takes its version of SPIR-V.
        Needs needs(
            reflection->requirements.emplace(requirementsOf({.spirv = {static_cast<uint8_t>(words[1] >> 8U)}})));
        addInterfaceNeeds(*reflection, needs);
        addModuleNeeds(words, needs);
        reflection->layoutHash = layoutHashOf(*reflection);
        return {{std::string(fileNameOf(path)), {Manifest::Variant()}}, {{"", reflection}}};
    } catch (const Failure& failure) {
        fail("'{}' is no SPIR-V shader, or a damaged one: {}", path, failure.what());
    }
}

/// Returns whether every program compiled.
bool addCompiled(const Selection& selection, Programs& programs) {
    DiskFiles files;
    Plan plan = makePlan(selection, files);
    requireSpirv(plan);
    Services services(CacheSettings(), 0);
    std::deque<ProgramOutputs> built;
    std::vector<SetSharer> sharers;
    for (Recipe& recipe : plan.recipes) {
        // Reflection does not depend on these.
        recipe.settings.validate = recipe.settings.embed = recipe.settings.embedC = false;
        Snapshot snapshot(recipe, files);
        built.push_back(buildProgram(snapshot, services).program);
        if (!recipe.settings.sharedSets.empty()) sharers.push_back({&recipe, &built.back()});
    }
    shareSets(sharers, files, services);

    bool succeeded = true;
    for (const Recipe& recipe : plan.recipes) {
        ProgramOutputs& outputs = built.front();
        for (const Message& message : outputs.messages) printError(message.rendered);
        succeeded &= outputs.succeeded;
        if (outputs.succeeded) programs.push_back(ProgramFolder(std::move(outputs.files), recipe.program.name));
        built.pop_front();
    }
    return succeeded;
}

std::string tables(const Programs& programs) {
    std::string text;
    for (const ProgramDescription& program : programs) {
        for (const Manifest::Variant& variant : program.manifest.variants) {
            std::string heading = program.manifest.name;
            if (!variant.name.empty()) heading += ' ' + variant.name;
            if (!variant.defines.empty()) heading += ' ' + describe(variant.defines);
            appendItem(text, heading + '\n' + reflectionTable(program.reflectionOf(variant)), "\n");
        }
    }
    return text;
}

/// Each program's manifest, with the reflections in place of their files' names.
std::string programsJson(const Programs& programs) {
    JsonWriter writer;
    return writer.document([&] {
        writer.key("format", reflectionFormat);
        writer.objects("programs", programs, [&](JsonWriter&, const ProgramDescription& program) {
            writer.key("name", program.manifest.name);
            writer.objects("variants", program.manifest.variants, [&](JsonWriter&, const Manifest::Variant& variant) {
                writeIdentity(writer, variant);
                writer.object("reflection", [&] { writeReflection(writer, program.reflectionOf(variant)); });
            });
        });
    });
}

}  // namespace

ExitStatus ReflectCommand::run() const {
    Programs programs;
    Selection sources = selection;
    sources.arguments.sources.clear();
    for (const SourceOptions& argument : selection.arguments.sources) {
        const std::string& path = argument.path;
        if (const std::optional<std::string> folder = builtFolder(path)) {
            const auto read = [&](const std::string& name) { return readRequiredFile(joinPath(*folder, name)); };
            programs.push_back(readDescription(read, *folder));
        } else if (const std::string bytes = readFile(path, largestPack).bytes; isPackFile(path, bytes)) {
            for (UnpackedProgram& program : unpackPrograms(readRequiredFile(path, largestPack), path))
                programs.push_back(ProgramFolder(std::move(program.files), joinPath(path, program.name)));
        } else if (isSpirvFile(path, bytes)) {
            programs.push_back(reflectModule(path));
        } else {
            sources.arguments.sources.push_back(argument);
        }
    }
    const bool onlyBuilt = !selection.arguments.sources.empty() && sources.arguments.sources.empty();
    const bool succeeded = onlyBuilt || addCompiled(sources, programs);
    printOutput(json ? programsJson(programs) : tables(programs));
    return succeeded ? ExitStatus::Done : ExitStatus::WrongShader;
}

}  // namespace shaderkiln
