#include <algorithm>
#include <set>

#include "compiler/base/paths.hpp"
#include "depscan/depfile.hpp"
#include "plugin/base/json.hpp"
#include "plugin/base/system/console.hpp"
#include "plugin/base/system/files.hpp"
#include "plugin/build/compile.hpp"
#include "plugin/cli/commands.hpp"

namespace shaderkiln {
namespace {

constexpr int scanFormat = 1;

class ScannedProgram {
public:
    ScannedProgram(const Recipe& recipe, SourceFiles& files)
        : snapshot_(recipe, files), variants_(variantsOf(recipe.settings)) {
        for (const Variant& variant : variants_) results_.push_back(scanVariant(snapshot_, variant));
    }

    /// Returns whether there was no error.
    bool report() const {
        bool succeeded = true;
        std::set<std::string> said;
        for (const std::vector<ScannedSource>& variant : results_) {
            for (const ScannedSource& source : variant) {
                succeeded &= source.succeeded;
                for (Message message : source.messages) {
                    snapshot_.localize(message);
                    if (said.insert(message.rendered).second) printError(message.rendered);
                }
            }
        }
        return succeeded;
    }

    /// A failed look-up counts: a file there would change the program.
    bool looksUp(const std::set<std::string>& canonicalPaths) const {
        return std::ranges::any_of(snapshot_.lookups(), [&](const auto& lookup) {
            return canonicalPaths.contains(canonicalPath(snapshot_.pathOf(lookup.first)));
        });
    }

    std::string makeRule() const {
        const std::string target = joinPath(snapshot_.recipe().destination.folder, manifestName);
        Prerequisites paths;
        for (const std::string& name : snapshot_.orderOfLookups())
            paths.insert(prerequisiteFor(snapshot_.pathOf(name)));
        return depfileRule(escapeForDepfile(target), std::vector(paths.begin(), paths.end()));
    }

    Json json() const {
        Json variants = Json::array();
        for (size_t index = 0; index < variants_.size(); ++index) {
            Json variant = Json::object();
            if (!variants_[index].name.empty()) variant["name"] = variants_[index].name;
            Json& defines = variant["defines"] = Json::object();
            for (const Define& definition : variants_[index].defines) defines[definition.name] = definition.value;
            for (size_t source = 0; source < program().sources.size(); ++source) {
                variant["modules"].push_back(sourceJson(program().sources[source], results_[index][source].graph));
            }
            variants.push_back(std::move(variant));
        }
        return {{"name", program().name}, {"variants", std::move(variants)}};
    }

    void addDotLines(std::set<std::string>& lines) const {
        const std::string node = dotString("program " + program().name);
        lines.insert(formatText("{} [shape=box, label={}]", node, dotString(program().name)));
        for (const ProgramSource& source : program().sources)
            lines.insert(node + " -> " + dotString(shown(source.path)));
        for (const std::vector<ScannedSource>& variant : results_) {
            for (const ScannedSource& source : variant) {
                for (const IncludeGraph::Edge& edge : source.graph.edges) {
                    lines.insert(dotString(shown(edge.includer)) + " -> " + dotString(shown(edge.header)));
                }
            }
        }
    }

private:
    const Program& program() const { return snapshot_.recipe().program; }

    /// One spelling for a header, however each program reaches it.
    std::string shown(const std::string& name) const { return normalPath(snapshot_.pathOf(name)); }

    Json sourceJson(const ProgramSource& source, const IncludeGraph& graph) const {
        Json json = {{"stage", suffixOf(source.stage)}, {"source", shown(source.path)}};
        for (const char* list : {"includes", "missing", "edges"}) json[list] = Json::array();
        for (const std::string& name : graph.dependencies.included) json["includes"].push_back(shown(name));
        for (const std::string& name : graph.dependencies.missing) json["missing"].push_back(shown(name));
        for (const IncludeGraph::Edge& edge : graph.edges) {
            json["edges"].push_back({{"from", shown(edge.includer)}, {"to", shown(edge.header)}});
        }
        return json;
    }

    static std::string dotString(std::string_view text) {
        std::string quoted = "\"";
        for (const char character : text) {
            if (character == '"' || character == '\\') quoted += '\\';
            quoted += character;
        }
        return quoted + '"';
    }

    Snapshot snapshot_;
    std::vector<Variant> variants_;
    /// By variant, and then by source.
    std::vector<std::vector<ScannedSource>> results_;
};

/// A shader's errors do not matter here: a deleted header causes some, and affects its users all the same.
void printAffected(const Plan& plan, std::span<const std::string> changed) {
    DiskFiles files;
    std::set<std::string> paths;
    for (const std::string& path : changed) paths.insert(canonicalPath(path));
    for (const Recipe& recipe : plan.recipes) {
        if (ScannedProgram(recipe, files).looksUp(paths)) printOutput(recipe.program.name + '\n');
    }
}

}  // namespace

ExitStatus ScanCommand::run() const {
    DiskFiles files;
    const Plan plan = makePlan(selection, files);
    if (!affectedBy.empty()) {
        printAffected(plan, affectedBy);
        return ExitStatus::Done;
    }

    bool succeeded = true;
    Json programs = Json::array();
    std::set<std::string> dotLines;
    for (const Recipe& recipe : plan.recipes) {
        const ScannedProgram program(recipe, files);
        succeeded &= program.report();
        if (const std::optional<std::string> problem = findImpossibleStages(recipe.program)) {
            printError(Message::about("", Severity::Error, "program", *problem).rendered);
            succeeded = false;
        }
        switch (format) {
            case Format::Make: printOutput(program.makeRule()); break;
            case Format::Json: programs.push_back(program.json()); break;
            case Format::Dot: program.addDotLines(dotLines); break;
        }
    }

    if (format == Format::Json) printOutput(jsonText({{"format", scanFormat}, {"programs", std::move(programs)}}));
    if (format == Format::Dot) {
        std::string graph = "digraph shaders {\n  rankdir=LR;\n";
        for (const std::string& line : dotLines) graph += "  " + line + ";\n";
        printOutput(graph + "}\n");
    }
    return succeeded ? ExitStatus::Done : ExitStatus::WrongShader;
}

}  // namespace shaderkiln
