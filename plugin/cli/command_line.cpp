#include <algorithm>

#include "plugin/base/failure.hpp"
#include "plugin/base/system/console.hpp"
#include "plugin/base/version.hpp"
#include "plugin/cli/commands.hpp"
#include "plugin/cli/item_lists.hpp"
#include "plugin/cli/option_kinds.hpp"

namespace shaderkiln {
namespace {

TakeItem exclusionsOf(OptionSet& options) {
    return [&options](const std::string& text) { options.exclusions.push_back(parseExclusion(text)); };
}

TakeItem variantsOf(OptionSet& options) {
    return [&options](const std::string& text) {
        for (const std::string& word : splitBeforeOptions(text)) addVariantWord(options.variants, word);
    };
}

/// Without a value it is a switch, for lines.
void addDebugInfo(CLI::App& app, std::optional<DebugLevel>& level) {
    app.add_flag("-g,--debug-info")
        ->description(
            "Add lines and the source text; =source adds variables and types too, and =split puts that in a "
            "second module")
        ->each([&level](const std::string& text) {
            const std::optional<bool> isOn = parseSwitch(text);
            level = isOn ? (*isOn ? DebugLevel::Lines : DebugLevel::None) : debugLevelNamed(text);
            if (!level) fail("--debug-info is '{}', but must be none, lines, source or split", text);
        });
}

void addSelection(CLI::App& app, Selection& selection) {
    SourceGroup& group = selection.arguments;
    OptionSet& options = group.options;
    addEach(app, "sources", "PATH", "Shaders, or folders to search for them",
            [&group](const std::string& path) { group.sources.push_back({path}); });
    addEach(app, "--source", "'FILE OPTIONS'", "A shader with a --stage= and -D of its own",
            [&group](const std::string& text) {
                for (const std::string& word : splitBeforeOptions(text)) addSourceWord(group.sources, word);
            })
        ->allow_extra_args(false);
    addText(app, "--project", group.project, "FILE", "A project file; without sources, shaderkiln.json");
    addText(app, "--name", group.name, "NAME", "Make all the sources one program of this name");
    addSwitch(app, "--single", options.single, "Make each file a program of its own");
    addText(app, "--stage", options.stage, "STAGE", "The stage of the files, whatever their names say");
    app.add_option("--shard", selection.shard, "Take every Nth program, starting with the Ith")->type_name("I/N");
    addRepeatable(app, "-I,--include-directory", options.includeDirectories, "FOLDER", "Search it for includes");
    addRepeatable(app, "-D,--define", options.defines, "NAME[=VALUE]", "Define a macro, by default as 1");
    addRepeatable(app, "--permute", options.permutations, "NAME[[?]=A,B]",
                  "Make a variant for each value; with ? or no values, one more without the macro");
    addEach(app, "--exclude", "A=1,!B", "Leave out the variants with these values; ! means undefined",
            exclusionsOf(options))
        ->allow_extra_args(false);
    addEach(app, "--variant", "'NAME OPTIONS'", "A named variant, with its own -D, --target-env=, --target-spv= and -O",
            variantsOf(options))
        ->allow_extra_args(false);
    addText(app, "--target-env", options.targetEnvironment, "NAME",
            "vulkan1.0 (the default) to vulkan1.4, or opengl; glsl checks plain source");
    addText(app, "--target-spv", options.targetSpirv, "VERSION",
            "spv1.0 to spv1.6; by default the newest that the environment guarantees");
    addSwitch(app, "--relaxed-rules", options.relaxedRules,
              "Accept OpenGL's loose uniforms for Vulkan, as glslang -R does");
}

void addCompileOptions(CLI::App& app, BuildCommand& command) {
    addSelection(app, command.selection);
    OptionSet& options = command.selection.arguments.options;
    addSwitch(app, "--warnings-as-errors", options.warningsAsErrors, "Fail on a warning of the compiler");
    addSwitch(app, "--pedantic", options.pedantic, "Refuse what the specification forbids, even if glslang accepts it");

    addRepeatable(app, "--translate", options.translations, "essl,glsl,hlsl,msl",
                  "Also translate; a word may end in a version, as essl310");
    addRepeatable(app, "--severity", options.severities, "ID=LEVEL", "Make that check an error, a warning, or off");
    addSwitch(app, "--validate,!--no-validate", options.validate,
              "Validate all modules with SPIRV-Tools, or none; by default 'build' leaves out those over 8 KB");
    addSwitch(app, "--require-validation", options.requireValidation, "Fail if a module cannot be validated");
    addText(app, "--spirv-val", options.validator, "PROGRAM",
            "Validate with this spirv-val, such as a recent Vulkan SDK's");
    app.add_option("-j,--jobs", command.jobs, "Threads to use; by default one per core")->type_name("N");
    addChoice(app, "--diagnostics", command.presentation.format, "How to print errors and warnings",
              {{"text", MessageFormat::Text},
               {"json", MessageFormat::Json},
               {"sarif", MessageFormat::Sarif},
               {"github", MessageFormat::GitHub}});
    app.add_flag("-q,--quiet", command.presentation.quiet, "Print no progress and no summary");
}

void addRule(CLI::App& app, BuildRule& rule) {
    CLI::Option* stamp = addBuildSystemPath(app, "--stamp", rule.stamp, "Touch this file after a build");
    CLI::Option* depfile =
        addBuildSystemPath(app, "--depfile", rule.depfile, "Write the Make rule for the stamp")->needs(stamp);
    stamp->needs(depfile);
    addBuildSystemPath(app, "--depfile-target", rule.target, "The rule's name for the stamp")->needs(depfile);
    app.add_flag("--depfile-wildcards", rule.usesWildcards, "Write ? for what Make would need escaped")
        ->group(buildSystemGroup);
    addCMakeList(app, "--declared-outputs", "Output names to leave out of the rule", appendTo(rule.declaredOutputs));
}

void addBuildSystemOptions(CLI::App& app, BuildCommand& command) {
    addRule(app, command.rule);
    SourceGroup& sources = command.selection.arguments;
    OptionSet& options = sources.options;
    addBuildSystemPath(app, "--source-directory", options.folder, "Where relative sources and include folders start");
    addText(app, "--default-optimize", options.defaultOptimize, "LEVEL",
            "For the programs of a project file that choose none")
        ->group(buildSystemGroup);
    addCMakeList(app, "--source-list", "Sources, each with its options after it",
                 [&sources](const std::string& word) { addSourceWord(sources.sources, word); });
    addCMakeList(app, "--include-list", "Values of -I", appendTo(options.includeDirectories));
    addCMakeList(app, "--define-list", "Values of -D", appendTo(options.defines));
    addCMakeList(app, "--permute-list", "Values of --permute", appendTo(options.permutations));
    addCMakeList(app, "--exclude-list", "Values of --exclude", exclusionsOf(options));
    addCMakeList(app, "--variant-list", "Named variants, each with its options after it", variantsOf(options));
    addCMakeList(app, "--disable-pass-list", "Values of --disable-pass", appendTo(options.disabledPasses));
    addCMakeList(app, "--translate-list", "Values of --translate", appendTo(options.translations));
    addCMakeList(app, "--severity-list", "Values of --severity", appendTo(options.severities));
}

void declareBuild(CLI::App& app, BuildCommand& command) {
    addCompileOptions(app, command);
    OptionSet& options = command.selection.arguments.options;
    addText(app, "-o,--output", command.selection.arguments.output, "FOLDER",
            "Each program gets a folder in it; by default out");
    addSwitch(app, "--flat", options.flat, "Also write the modules beside those folders, as lit.vert.spv");
    addText(app, "--optimize", options.optimize, "LEVEL", "none (-O0, the default), performance (-O) or size (-Os)");
    addText(app, "--optimizer", options.optimizer, "NAME", "shaderkiln (the default) or spirv-tools");
    addRepeatable(app, "--disable-pass", options.disabledPasses, "NAME", "Optimize without this pass");
    addSwitch(app, "--optimize-across-stages", options.acrossStages,
              "When optimizing, drop unread outputs and pass constant ones on");
    addSwitch(app, "--keep-names", options.keepNames, "Keep the names that optimizing would strip");
    addDebugInfo(app, options.debugInfo);
    addText(app, "--pack", command.selection.arguments.pack, "FILE", "Also write all the programs to one file");
    addSwitch(app, "--embed", options.embed, "Also write each program as C++");
    addSwitch(app, "--embed-c", options.embedC, "Also write each program as C99");
    addText(app, "--embed-namespace", options.embedNamespace, "NAME",
            "The namespace or the prefix for those; by default shaders");
    addText(app, "--embed-directory", command.selection.arguments.embedFolder, "FOLDER",
            "The include folder for those; by default OUTPUT/embed");
    app.add_flag("-k,--keep-going", command.keepGoing, "Build the other programs after one has failed");
    app.add_flag_callback(
        "--check", [&command] { command.mode = BuildCommand::Mode::Compare; },
        "Write nothing, and fail if the outputs are out of date");
    app.add_flag("--prune", command.prune, "Remove the outputs of programs that the project or folder no longer has")
        ->excludes("--check");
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
    addText(app, "-o,--output", command.selection.arguments.output, "FOLDER",
            "The build's output folder, for the rules' targets");
    addRepeatable(app, "--affected", command.affectedBy, "FILE", "Only name the programs that the file reaches");
}

void declareReflect(CLI::App& app, ReflectCommand& command) {
    addSelection(app, command.selection);
    addChoice(app, "--format", command.json, "A table (the default) or JSON", {{"table", false}, {"json", true}});
}

void declarePack(CLI::App& app, PackCommand& command) {
    app.add_option("folders", command.folders, "Built programs, or output folders")->type_name("FOLDER")->required();
    app.add_option("-o,--output", command.output, "The pack")->type_name("FILE")->required();
    addRule(app, command.rule);
}

void declareUnpack(CLI::App& app, UnpackCommand& command) {
    app.add_option("pack", command.pack, "The pack")->type_name("FILE")->required();
    app.add_option("-o,--output", command.output, "Each program gets a folder in it; by default out")
        ->type_name("FOLDER");
}

void declareProject(CLI::App& app, ProjectCommand& command) {
    app.add_option("calls", command.callFiles,
                   "Files of calls: one argument of 'build' a line, and an empty line after each call")
        ->type_name("FILE")
        ->required();
    app.add_option("-o,--output", command.output, "The project file")->type_name("FILE")->required();
}

void declareLsp(CLI::App& app, LspCommand& command) {
    app.add_option("--project", command.project, "The project file; by default the nearest to each shader")
        ->type_name("FILE");
    app.add_option("--variant", command.variant, "The variant to show, by its name or macros")
        ->type_name("'NAME A=1 !B'");
    app.add_flag("--stdio")->description("Use the standard streams, as always; some editors pass this");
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

BuildCommand parseBuildCommand(std::vector<std::string> words) {
    BuildCommand command;
    CLI::App app;
    app.allow_windows_style_options(false);
    declareBuild(app, command);
    checkSwitches(app, words);
    try {
        app.parse(normalize(std::move(words)));
    } catch (const CLI::ParseError& error) {
        fail("in a call of 'build': {}", error.what());
    }
    return command;
}

ExitStatus runCommandLine(std::vector<std::string> words) {
    CLI::App app("Compiles GLSL programs to SPIR-V, with reflection.", "shaderkiln");
    app.set_version_flag("--version", formatText("shaderkiln {}", version));
    app.require_subcommand(0, 1);
    // A path may start with a slash on Windows too.
    app.allow_windows_style_options(false);

    // Only the subcommand that was asked for declares its options: start-up time matters.
    std::function<ExitStatus()> run;
    const auto addCommand = [&](const char* name, auto& command, auto declare, const char* help) {
        CLI::App* subcommand = app.add_subcommand(name, help);
        if (words.empty() || words.front() != name) return;
        declare(*subcommand, command);
        checkSwitches(*subcommand, words);
        run = [&command] { return command.run(); };
    };
    BuildCommand build;
    ScanCommand scan;
    ReflectCommand reflect;
    PackCommand pack;
    UnpackCommand unpack;
    ProjectCommand project;
    CacheCommand cache;
    LspCommand lsp;
    addCommand("build", build, declareBuild, "Compile programs, and write their modules, reflection and manifests");
    addCommand("check", build, declareCheck, "Report errors, and write nothing");
    addCommand("scan", scan, declareScan, "Print what each program includes");
    addCommand("reflect", reflect, declareReflect,
               "Print the interface of sources, a built program's folder, a pack or a .spv");
    addCommand("pack", pack, declarePack, "Put programs that have been built in one file");
    addCommand("unpack", unpack, declareUnpack, "Write the folders of a pack's programs");
    addCommand("project", project, declareProject, "Gather a build system's calls in a project file");
    addCommand("lsp", lsp, declareLsp, "Serve an editor through the Language Server Protocol");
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
