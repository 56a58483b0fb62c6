#include "plugin/build/engine/cmake_target.hpp"

#include <algorithm>
#include <map>

#include "plugin/base/text.hpp"

namespace shaderkiln {
namespace {

/// cmake/installed/ShaderkilnFiles.cmake reads the first two.
constexpr std::string_view fileLine = "\nfile ";
constexpr std::string_view headerLine = "\nheader ";
constexpr std::string_view errorLine = "\nerror ";

/// Where the file goes below the destination of `install_shader_program()`, if it is shipped.
std::optional<std::string> installedNameOf(const WrittenFile& file, const Recipe& recipe, const CMakeCall& call) {
    if (!recipe.settings.moduleFile.empty())
        return file.role == OutputRole::Module ? std::optional(file.name) : std::nullopt;
    // What was split off holds the sources.
    if (file.role != OutputRole::InFolder || isDebugName(file.name)) return std::nullopt;
    const std::string& program = recipe.program.name;
    return normalPath(joinPath(call.group.name && !recipe.settings.flat ? fileNameOf(program) : program, file.name));
}

/// Whether C or C++ may include it. Ninja recompiles an includer in the same build only if it knows the file.
bool isHeader(const WrittenFile& file, const Recipe& recipe) {
    return (file.role == OutputRole::Module && recipe.settings.moduleTemplate) ||
           (file.role == OutputRole::Embedded && file.name.starts_with('h'));
}

/// For each path, whether it is a header.
std::map<std::string, bool> stableOutputsOf(const CMakeTarget& target) {
    std::map<std::string, bool> outputs;
    for (size_t index = 0; index < target.programs.size(); ++index) {
        for (const WrittenFile& file : target.programs[index]->outputs) {
            if (file.role == OutputRole::Record || file.role == OutputRole::Folder || isHashedName(file.name)) continue;
            outputs[normalPath(file.mark.path)] = isHeader(file, target.plan.recipes[index]);
        }
    }
    for (const auto& [path, bundle] : target.plan.bundles) outputs[normalPath(path)] = bundle.textTemplate.has_value();
    return outputs;
}

}  // namespace

CMakeTarget::CMakeTarget(CMakeCall given, SourceFiles& files) : call(std::move(given)) {
    if (!call.problem.empty()) return;
    try {
        Plan planned = makePlan({call.group}, files);
        requireSpirv(planned);
        for (const auto& [path, bundle] : planned.bundles) refuseSuffixOfSources(path, planned);
        plan = std::move(planned);
    } catch (const Failure& failure) {
        call.problem = failure.what();
    }
}

std::string CMakeTarget::firstError() const {
    if (!call.problem.empty()) return call.problem;
    for (const std::vector<const Outcome*>* outcomes : {&programs, &bundles}) {
        for (const Outcome* outcome : *outcomes) {
            const auto error = std::ranges::find(outcome->messages, Severity::Error, &Message::severity);
            if (error == outcome->messages.end()) continue;
            const Place& place = error->place;
            return place.line > 0 ? formatText("{}, at line {} of '{}'", error->text, place.line, place.file)
                                  : error->text;
        }
    }
    for (const std::vector<const Outcome*>* outcomes : {&programs, &bundles}) {
        const auto skipped = std::ranges::find(*outcomes, Outcome::Status::Skipped, &Outcome::status);
        if (skipped != outcomes->end())
            return formatText("'{}' waits for another target, which has failed", (*skipped)->name);
    }
    return "";
}

void updateFile(const std::string& path, std::string_view bytes, const OutputWriter& writer) {
    const FileContent content = readFile(path);
    if (content.status != FileContent::Status::Read || content.bytes != bytes) writer.writeNamedFile(path, bytes);
}

Outcome stageForInstalling(const CMakeTarget& target, const std::string& folder, const BuildState& earlier) {
    std::map<std::string, const WrittenFile*> shipped;
    for (size_t index = 0; index < target.programs.size(); ++index) {
        for (const WrittenFile& file : target.programs[index]->outputs) {
            const std::optional<std::string> name = installedNameOf(file, target.plan.recipes[index], target.call);
            if (name && shipped.emplace(*name, &file).first->second->content != file.content)
                fail("two modules would both be installed as '{}'", *name);
        }
    }
    std::string contents = encode(folder);
    for (const auto& [name, file] : shipped) contents += encode(name, file->content);
    const Digest key = Digest::of(contents);
    if (const Outcome* known = earlier.find(key)) return *known;

    std::vector<PlacedFile> placed;
    for (const auto& [name, file] : shipped) {
        const Blob copy(readRequiredFile(file->mark.path));
        if (copy.digest() != file->content) fail("'{}' has been changed during the build", file->mark.path);
        placed.push_back({OutputRole::Module, name, joinPath(folder, "files/" + name), copy});
    }
    return {.status = Outcome::Status::Unchanged,
            .key = key,
            .outputs = OutputWriter().updateProgram(target.call.target, folder, placed).outputs};
}

std::string embeddedSources(const CMakeTarget& target, std::string_view extension) {
    std::string text = "// Generated by Shaderkiln. Do not edit.\n";
    for (const Outcome* program : target.programs) {
        for (const WrittenFile& file : program->outputs) {
            // The hash changes this file along with that one, which the build system does not know.
            if (file.role == OutputRole::Embedded && file.name == extension)
                text += formatText("#include \"shaders/{}.{}\"  // {}\n", program->name, extension, file.content.hex());
        }
    }
    return text;
}

bool updateStatus(const CMakeTarget& target, const std::string& path, const OutputWriter& writer) {
    const std::string earlier = readFile(path).bytes;
    const std::string earlierList = earlier.substr(0, earlier.find(errorLine));
    if (const std::string error = target.firstError(); !error.empty()) {
        updateFile(path, formatText("{}{}{} has failed: {}", earlierList, errorLine, target.call.title, error), writer);
        return false;
    }

    const std::map<std::string, bool> outputs = stableOutputsOf(target);
    const std::set<std::string>& declared = target.call.declaredFiles;
    std::string list;
    bool isMisdeclared = false;
    for (const auto& [output, isHeader] : outputs) {
        (list += isHeader ? headerLine : fileLine) += output;
        isMisdeclared |= !declared.contains(output) && (isHeader || target.call.withheldFiles.contains(output));
    }
    isMisdeclared |= !std::ranges::all_of(declared, [&](const std::string& file) { return outputs.contains(file); });
    if (list != earlier) writer.writeNamedFile(path, list);
    // Configuring again helps only if there is news.
    return isMisdeclared && list != earlierList;
}

std::string errorInStatus(std::string_view status) {
    const size_t start = status.find(errorLine);
    return start == std::string_view::npos ? "" : std::string(status.substr(start + errorLine.size()));
}

}  // namespace shaderkiln
