#include <CLI/CLI.hpp>
#include <algorithm>

#include "plugin/cli/tool/commands.hpp"
#include "plugin/support/failure.hpp"
#include "plugin/support/text.hpp"
#include "plugin/support/version.hpp"
#include "plugin/system/console.hpp"

namespace shaderkiln {
namespace {

constexpr const char* buildSystemGroup = "For build systems";

/// CLI11 has no words like `-Os`, and would take the word after an empty `--option=` for its value.
std::vector<std::string> normalize(std::vector<std::string> words) {
    for (std::string& word : words) {
        if (word == "-O") word = "--optimize=performance";
        if (word == "-Os") word = "--optimize=size";
        if (word == "-O0") word = "--optimize=none";
    }
    std::erase_if(words,
                  [](const std::string& word) { return word.starts_with("--") && word.find('=') == word.size() - 1; });
    std::ranges::reverse(words);
    return words;
}

void addRepeatable(CLI::App& app, const char* names, std::vector<std::string>& values, const char* type,
                   const char* help) {
    app.add_option(names, values, help)->allow_extra_args(false)->type_name(type);
}

CLI::Option* addText(CLI::App& app, const char* names, const char* type, const char* help,
                     const std::function<void(const std::string&)>& take) {
    return app.add_option_function<std::string>(names, take, help)->type_name(type)->take_last();
}

/// One word that holds a list as CMake writes it, since a generator expression cannot repeat a flag.
void addCMakeList(CLI::App& app, const char* name, std::vector<std::string>& values, const char* help) {
    addText(app, name, "A;B", help, [&values](const std::string& list) {
        std::string item;
        for (const std::string_view piece : split(list, ';')) {
            item += piece;
            if (item.ends_with('\\')) {
                item.back() = ';';
            } else if (!item.empty()) {
                values.push_back(std::exchange(item, {}));
            }
        }
    })->group(buildSystemGroup);
}

void addSwitch(CLI::App& app, const char* names, std::optional<bool>& value, const char* help) {
    app.add_flag_function(
        names, [&value](int64_t count) { value = count > 0; }, help);
}

template <typename Value>
void addChoice(CLI::App& app, const char* name, Value& value, const char* help,
               const std::vector<std::pair<std::string, Value>>& choices) {
    std::string names;
    for (const auto& choice : choices) appendItem(names, choice.first, "|");
    addText(app, name, names.c_str(), help, [=, &value](const std::string& text) {
        const auto found = std::ranges::find(choices, text, &std::pair<std::string, Value>::first);
        if (found == choices.end()) fail("{} is '{}', but must be one of {}", name, text, names);
        value = found->second;
    });
}

void addSelection(CLI::App& app, Selection& selection) {
    OptionSet& options = selection.arguments.options;
    app.add_option("sources", selection.arguments.paths, "Shaders, or folders to search for them")->type_name("PATH");
    app.add_option("--project", selection.projectFile, "A project file; without sources, shaderkiln.json")
        ->type_name("FILE");
    app.add_option("--name", selection.arguments.name, "Make all the sources one program of this name")
        ->type_name("NAME");
    app.add_option("--shard", selection.shard, "Take every Nth program, starting with the Ith")->type_name("I/N");
    addRepeatable(app, "-I,--include-directory", options.includeDirectories, "FOLDER", "Search it for includes");
    addRepeatable(app, "-D,--define", options.defines, "NAME[=VALUE]", "Define a macro, by default as 1");
    addRepeatable(app, "--permute", options.permutations, "NAME=A,B", "Make a variant for each value");
    addText(app, "--target-env", "NAME", "vulkan1.0 (the default) to vulkan1.4, or opengl; glsl checks plain source",
            [&options](const std::string& text) { options.targetEnvironment = text; });
}

void addCompileOptions(CLI::App& app, BuildCommand& command) {
    addSelection(app, command.selection);
    OptionSet& options = command.selection.arguments.options;
    addSwitch(app, "--warnings-as-errors", options.warningsAsErrors, "Fail on a warning");
    addSwitch(app, "--validate,!--no-validate", options.validate,
              "Validate the modules with SPIRV-Tools (the default)");
    addSwitch(app, "--require-validation", options.requireValidation, "Fail if a module cannot be validated");
    addText(app, "--spirv-val", "PROGRAM", "Validate with this spirv-val, such as a recent Vulkan SDK's",
            [&options](const std::string& text) { options.validator = text; });
    app.add_option("-j,--jobs", command.jobs, "Threads to use; by default one per core")->type_name("N");
    addChoice(app, "--diagnostics", command.presentation.format, "How to print errors and warnings",
              {{"text", MessageFormat::Text},
               {"json", MessageFormat::Json},
               {"sarif", MessageFormat::Sarif},
               {"github", MessageFormat::GitHub}});
    app.add_flag("-q,--quiet", command.presentation.quiet, "Print no progress and no summary");
}

void addBuildSystemOptions(CLI::App& app, BuildCommand& command) {
    SourceGroup& sources = command.selection.arguments;
    BuildRule& rule = command.rule;
    const auto addPath = [&](const char* name, std::string& value, const char* help) {
        return app.add_option(name, value, help)->type_name("PATH")->group(buildSystemGroup);
    };
    CLI::Option* stamp = addPath("--stamp", rule.stamp, "Touch this file after a build");
    CLI::Option* depfile = addPath("--depfile", rule.depfile, "Write the Make rule for the stamp")->needs(stamp);
    stamp->needs(depfile);
    addPath("--depfile-target", rule.target, "The rule's name for the stamp")->needs(depfile);
    addCMakeList(app, "--declared-outputs", rule.declaredOutputs, "Output names to leave out of the rule");
    addPath("--source-directory", sources.options.folder, "Where relative sources and include folders start");
    addCMakeList(app, "--source-list", sources.paths, "Sources");
    addCMakeList(app, "--include-list", sources.options.includeDirectories, "Values of -I");
    addCMakeList(app, "--define-list", sources.options.defines, "Values of -D");
    addCMakeList(app, "--permute-list", sources.options.permutations, "Values of --permute");
}

void declareBuild(CLI::App& app, BuildCommand& command) {
    addCompileOptions(app, command);
    OptionSet& options = command.selection.arguments.options;
    app.add_option("-o,--output", command.selection.output, "Each program gets a folder in it; by default out")
        ->type_name("FOLDER");
    addText(app, "--optimize", "LEVEL", "none (-O0, the default), performance (-O) or size (-Os)",
            [&options](const std::string& text) { options.optimize = text; });
    addSwitch(app, "-g,--debug-info", options.debugInfo, "Add lines and the source text");
    addSwitch(app, "--embed", options.embed, "Also write each program as C++");
    app.add_option("--embed-directory", command.embedFolder, "The include folder for that; by default OUTPUT/embed")
        ->type_name("FOLDER");
    app.add_flag("-k,--keep-going", command.keepGoing, "Build the other programs after one has failed");
    app.add_flag_callback(
        "--check", [&command] { command.mode = BuildCommand::Mode::Compare; },
        "Write nothing, and fail if the outputs are out of date");
    app.add_flag("--explain", command.presentation.explain, "Say why each program was compiled");
    app.add_flag_callback(
        "--no-cache", [&command] { command.useCache = false; }, "Neither read nor write the cache");
    app.add_option("--report", command.reportFile, "Write counts, sizes and times as JSON")->type_name("FILE");
    addBuildSystemOptions(app, command);
    app.add_flag_callback(
           "--watch", [&command] { command.watch = command.keepGoing = true; },
           "Stay, and rebuild the programs that an edit reaches")
        ->excludes("--check", "--stamp");
}

void declareCheck(CLI::App& app, BuildCommand& command) {
    command = {.mode = BuildCommand::Mode::Discard, .keepGoing = true, .useCache = false};
    addCompileOptions(app, command);
    app.add_flag("--ast", command.printTrees, "Print the linked syntax trees in glslang's format");
    addChoice<std::optional<int>>(app, "--default-version", command.selection.arguments.options.defaultVersion,
                                  "Of a source without #version: GLSL ES 1.00, or desktop 1.10 (the default)",
                                  {{"100", 100}, {"110", 110}});
}

void declareScan(CLI::App& app, ScanCommand& command) {
    addSelection(app, command.selection);
    using enum ScanCommand::Format;
    addChoice(app, "--format", command.format, "Make rules (the default), JSON or Graphviz",
              {{"make", Make}, {"json", Json}, {"dot", Dot}});
    app.add_option("-o,--output", command.selection.output, "The build's output folder, for the rules' targets")
        ->type_name("FOLDER");
    addRepeatable(app, "--affected", command.affectedBy, "FILE", "Only name the programs that the file reaches");
}

void declareReflect(CLI::App& app, ReflectCommand& command) {
    addSelection(app, command.selection);
    addChoice(app, "--format", command.json, "A table (the default) or JSON", {{"table", false}, {"json", true}});
}

void declareCache(CLI::App& app, CacheCommand& command) {
    const auto addAction = [&](const char* name, CacheCommand::Action action, const char* help) {
        return app.add_subcommand(name, help)->callback([&command, action] { command.action = action; });
    };
    addAction("stats", CacheCommand::Action::Stats, "Print the cache's place and size");
    addAction("trim", CacheCommand::Action::Trim, "Evict the entries that have been unused longest")
        ->add_option("--size", command.size, "What may stay, such as 500M; by default the limit")
        ->type_name("SIZE");
    addAction("clear", CacheCommand::Action::Clear, "Remove every entry");
    addAction("verify", CacheCommand::Action::Verify, "Remove damaged entries");
    app.require_subcommand(1);
}

}  // namespace

ExitStatus runCommandLine(std::vector<std::string> words) {
    CLI::App app("Compiles GLSL programs to SPIR-V, with reflection.", "shaderkiln");
    app.set_version_flag("--version", formatText("shaderkiln {}", version));
    app.require_subcommand(0, 1);

    // Only the subcommand that was asked for declares its options: start-up time matters.
    std::function<ExitStatus()> run;
    const auto addCommand = [&](const char* name, auto& command, auto declare, const char* help) {
        CLI::App* subcommand = app.add_subcommand(name, help);
        if (words.empty() || words.front() != name) return;
        declare(*subcommand, command);
        run = [&command] { return command.run(); };
    };
    BuildCommand build;
    ScanCommand scan;
    ReflectCommand reflect;
    CacheCommand cache;
    addCommand("build", build, declareBuild, "Compile programs, and write their modules, reflection and manifests");
    addCommand("check", build, declareCheck, "Report errors, and write nothing");
    addCommand("scan", scan, declareScan, "Print what each program includes");
    addCommand("reflect", reflect, declareReflect, "Print the interface of sources, or of a built program's folder");
    addCommand("cache", cache, declareCache, "Inspect or clean the local cache");

    try {
        app.parse(normalize(words));
    } catch (const CLI::CallForHelp&) {
        printOutput(app.help());
        return ExitStatus::Done;
    } catch (const CLI::CallForVersion& request) {
        printOutput(formatText("{}\n", request.what()));
        return ExitStatus::Done;
    } catch (const CLI::ParseError& error) {
        fail("{} (--help shows the usage)", error.what());
    }
    if (run) return run();
    printError(app.help());
    return ExitStatus::WrongCall;
}

}  // namespace shaderkiln
