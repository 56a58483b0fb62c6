// One file has all the commands' syntax, because a second would compile CLI11 again.

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cerrno>

#include "plugin/base/failure.hpp"
#include "plugin/base/system/console.hpp"
#include "plugin/base/text.hpp"
#include "plugin/base/version.hpp"
#include "plugin/cli/commands.hpp"
#include "plugin/cli/syntax.hpp"
#include "plugin/model/cmake_call.hpp"

namespace shaderkiln {
namespace {

using TakeText = std::function<void(const std::string&)>;

/// CLI11 has no words like `-Os`, and would take the word after an empty `--option=` for its value.
std::vector<std::string> normalize(std::vector<std::string> words) {
    for (std::string& word : words) word = spellOutOptimization(word);
    std::erase_if(words,
                  [](const std::string& word) { return word.starts_with("--") && word.find('=') == word.size() - 1; });
    std::ranges::reverse(words);
    return words;
}

/// "true" or "false" for `on`, `0` and their like. For another word, old releases of CLI11 throw, and newer ones set
/// `errno`.
std::optional<std::string> parseSwitch(const std::string& text) {
    try {
        errno = 0;
        const bool isOn = CLI::detail::to_flag_value(text) > 0;
        if (errno != 0) return std::nullopt;
        return isOn ? "true" : "false";
    } catch (const std::logic_error&) {
        return std::nullopt;
    }
}

/// For another value, CLI11 would throw the name of the function that could not read it.
void checkSwitches(const CLI::App& app, const std::vector<std::string>& words) {
    for (const std::string& word : words) {
        if (word == "--") return;
        const size_t equals = word.find('=');
        if (!word.starts_with("--") || equals == std::string::npos || equals + 1 == word.size()) continue;
        const std::string name = word.substr(0, equals);
        const CLI::Option* option = app.get_option_no_throw(name);
        // Of those that need no value, only a level has a name for one.
        if (option == nullptr || option->get_expected_max() != 0 || !option->get_option_text().empty()) continue;
        const std::string value = word.substr(equals + 1);
        if (!parseSwitch(value)) fail("{} is '{}', but takes only true or false, or no value", name, value);
    }
}

CLI::Option* addEach(CLI::App& app, const std::string& names, std::string_view type, std::string_view help,
                     const TakeText& take) {
    const auto takeAll = [take](const std::vector<std::string>& items) { std::ranges::for_each(items, take); };
    return app.add_option_function<std::vector<std::string>>(names, takeAll, std::string(help))
        ->type_name(std::string(type))
        ->allow_extra_args(false);
}

CLI::Option* addText(CLI::App& app, const char* names, std::string& value, const char* type, const char* help) {
    return app.add_option(names, value, help)->type_name(type)->take_last();
}

template <typename Value>
void addChoice(CLI::App& app, const char* name, Value& value, const char* help,
               const std::vector<std::pair<std::string, Value>>& choices) {
    std::string names;
    for (const auto& choice : choices) appendItem(names, choice.first, "|");
    addEach(app, name, names, help, [=, &value](const std::string& text) {
        const auto found = std::ranges::find(choices, text, &std::pair<std::string, Value>::first);
        if (found == choices.end()) fail("{} is '{}', but must be one of {}", name, text, names);
        value = found->second;
    });
}

CLI::Option* addOption(CLI::App& app, const Option& option, OptionList& values) {
    std::string flags = option.allFlags();
    std::string help(option.help);
    if (!option.byDefault.empty()) help += formatText(" The default is {}.", option.byDefault);
    if (!option.isSwitch() && option.type != OptionType::Level) {
        return addEach(app, flags, option.placeholder, help, [&](const std::string& text) {
            if (!text.empty() || option.merge == Merge::Append) addOptionText(values, option, text);
        });
    }
    if (option.hasNegation()) flags += ",!--no-" + option.longFlag().substr(2);
    return app.add_flag(flags)
        ->description(help)
        ->option_text(option.type == OptionType::Level ? formatText("[={}]", option.placeholder) : "")
        ->each([&](const std::string& text) {
            values.push_back({&option, parseSwitch(text).value_or(text)});
        });
}

enum class Outputs : bool { None, Files };

/// The programs that a command is about, and all their options.
void addSelection(CLI::App& app, Selection& selection, Outputs outputs) {
    SourceGroup& group = selection.arguments;
    addEach(app, "sources", "PATH", "Shaders, or folders to search for them", [&group](const std::string& path) {
        group.sources.push_back({path});
    })->allow_extra_args();
    addEach(app, "--source", "'FILE OPTIONS'", "A shader with a --stage= and -D of its own",
            [&group](const std::string& text) {
                for (const std::string& word : splitBeforeOptions(text)) addSourceWord(group.sources, word);
            });
    addEach(app, "--project", "FILE", "A project file; without sources, shaderkiln.json",
            [&group](const std::string& path) { group.project = path; });
    addEach(app, "--name", "NAME", "Make all the sources one program of this name",
            [&group](const std::string& name) { group.name = name; });
    addText(app, "--shard", selection.shard, "I/N", "Take every Nth program, starting with the Ith");
    std::string section;
    for (const Option& option : allOptions()) {
        if (option.startsSection == placesSection && outputs == Outputs::None) break;
        if (!option.startsSection.empty()) section = option.startsSection;
        addOption(app, option, group.options)->group(section);
    }
}

void addProgress(CLI::App& app, BuildCommand& command) {
    app.add_option("-j,--jobs", command.jobs, "Threads to use; by default one per core")->type_name("N");
    addChoice(app, "--diagnostics", command.presentation.format, "How to print errors and warnings",
              {{"text", MessageFormat::Text},
               {"json", MessageFormat::Json},
               {"sarif", MessageFormat::Sarif},
               {"github", MessageFormat::GitHub}});
    app.add_flag("-q,--quiet", command.presentation.quiet, "Print no progress and no summary");
}

void addRule(CLI::App& app, MakeRule& rule) {
    constexpr const char* group = "For build systems";
    CLI::Option* stamp = addText(app, "--stamp", rule.stamp, "FILE", "Touch this file after a build")->group(group);
    CLI::Option* depfile = addText(app, "--depfile", rule.depfile, "FILE", "Write the Make rule for the stamp");
    stamp->needs(depfile->needs(stamp)->group(group));
}

void declareBuild(CLI::App& app, BuildCommand& command) {
    addSelection(app, command.selection, Outputs::Files);
    addProgress(app, command);
    app.add_flag("-k,--keep-going", command.options.keepGoing, "Build the other programs after one has failed");
    app.add_flag_callback(
        "--check", [&command] { command.options.mode = BuildOptions::Mode::Compare; },
        "Write nothing, and fail if the outputs are out of date");
    app.add_flag("--prune", command.options.prune,
                 "Remove the outputs of programs that the project or folder no longer has")
        ->excludes("--check");
    app.add_flag("--explain", command.presentation.explain, "Say why each program was compiled");
    app.add_flag_callback(
        "--no-cache", [&command] { command.useCache = false; }, "Neither read nor write the cache");
    addText(app, "--report", command.reportFile, "FILE", "Write counts, sizes and times as JSON");
    addRule(app, command.rule);
    app.add_flag_callback(
           "--watch", [&command] { command.watch = command.options.keepGoing = true; },
           "Stay, and rebuild the programs that an edit reaches")
        ->excludes("--check", "--stamp");
}

void declareCheck(CLI::App& app, BuildCommand& command) {
    command = {.options = {.mode = BuildOptions::Mode::Discard, .keepGoing = true}, .useCache = false};
    addSelection(app, command.selection, Outputs::None);
    addProgress(app, command);
    app.add_flag("--ast", command.printTrees, "Print the linked syntax trees in glslang's format");
}

void declareClean(CLI::App& app, CleanCommand& command) {
    addSelection(app, command.selection, Outputs::Files);
}

void declareScan(CLI::App& app, ScanCommand& command) {
    addSelection(app, command.selection, Outputs::Files);
    using enum ScanCommand::Format;
    addChoice(app, "--format", command.format, "Make rules (the default), JSON or Graphviz",
              {{"make", Make}, {"json", Json}, {"dot", Dot}});
    addEach(app, "--affected", "FILE", "Only name the programs that the file reaches",
            [&command](const std::string& path) { command.affectedBy.push_back(path); });
}

void declareReflect(CLI::App& app, ReflectCommand& command) {
    addSelection(app, command.selection, Outputs::None);
    addChoice(app, "--format", command.json, "A table (the default) or JSON", {{"table", false}, {"json", true}});
}

void declarePack(CLI::App& app, PackCommand& command) {
    app.add_option("folders", command.folders, "Built programs, or output folders")->type_name("FOLDER")->required();
    app.add_option("-o,--output", command.output, "The pack")->type_name("FILE")->required();
    addRule(app, command.rule);
    app.add_flag("--wildcards", command.rule.usesWildcards)->group("");
}

void declareUnpack(CLI::App& app, UnpackCommand& command) {
    app.add_option("pack", command.pack, "The pack")->type_name("FILE")->required();
    addText(app, "-o,--output", command.output, "FOLDER", "Each program gets a folder in it; by default out");
}

void declareDiff(CLI::App& app, DiffCommand& command) {
    app.add_option("old", command.before, "An output folder, a built program or a pack")->type_name("PATH")->required();
    app.add_option("new", command.after, "The same, after the change")->type_name("PATH")->required();
    using enum DiffCommand::Format;
    addChoice(app, "--format", command.format, "Text (the default), JSON, or Markdown for a pull request",
              {{"text", Text}, {"json", Json}, {"markdown", Markdown}});
    app.add_flag("--interface", command.onlyInterface, "Count only what a host's code must follow");
}

void declareShow(CLI::App& app, ShowCommand& command) {
    command.disassembles = app.get_name() == "disassemble";
    addSelection(app, command.selection, Outputs::None);
    addText(app, "--program", command.program, "NAME", "The program, if the build has several");
    addText(app, "--select", command.variantWords, "'NAME A=1 !B'",
            "The variant, by its name or macros; by default the first");
}

void declareCMakeBuild(CLI::App& app, CMakeBuildCommand& command) {
    CMakeBatch& batch = command.batch;
    for (const auto& [name, value] : {std::pair("stem", &batch.stem),
                                      {"index", &batch.index},
                                      {"sources", &batch.sourceRoot},
                                      {"binaries", &batch.buildRoot},
                                      {"stamp", &batch.rule.stamp}})
        app.add_option(name, *value)->required();
    app.add_option("--depfile", batch.rule.depfile);
    app.add_flag("--wildcards", batch.rule.usesWildcards);
    app.add_option("--reconfigure", batch.reconfigure);
    app.add_option("--restore", command.restore);
}

void declareCMakeStatus(CLI::App& app, CMakeStatusCommand& command) {
    app.add_option("status", command.status)->required();
    app.add_option("stamp", command.stamp)->required();
}

void declareCMakeProject(CLI::App& app, CMakeProjectCommand& command) {
    app.add_option("index", command.index)->required();
    app.add_option("output", command.output)->required();
}

void declareLsp(CLI::App& app, LspCommand& command) {
    addText(app, "--project", command.project, "FILE", "The project file; by default the nearest to each shader");
    addText(app, "--variant", command.variant, "'NAME A=1 !B'", "The variant to show, by its name or macros");
    app.add_flag("--stdio")->description("Use the standard streams, as always; some editors pass this");
    app.add_option("--clientProcessId")
        ->description("Has no effect, since the server ends with its input")
        ->type_name("N");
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
    addAction("check", CacheCommand::Action::Check,
              "Say whether the shared cache can be read and written, and why not");
    app.require_subcommand(1);
}

/// Returns what runs the command that `words` start with, once `app` has parsed them. It is empty if they name none.
std::function<ExitStatus()> declareCommands(CLI::App& app, std::span<const std::string> words) {
    app.name("shaderkiln")->description("Compiles GLSL programs to SPIR-V, with reflection.");
    app.set_version_flag("--version", formatText("shaderkiln {}", version));
    app.require_subcommand(0, 1);
    // A path may start with a slash on Windows too.
    app.allow_windows_style_options(false);

    // Only the subcommand that was asked for declares its options: start-up time matters.
    std::function<ExitStatus()> run;
    const auto addCommand = [&]<typename Command>(const char* name, void (*declare)(CLI::App&, Command&),
                                                  const char* help) {
        CLI::App* subcommand = app.add_subcommand(name, help);
        // One without help is only for CMake.
        if (*help == '\0') subcommand->group("");
        if (words.empty() || words.front() != name) return;
        const auto command = std::make_shared<Command>();
        declare(*subcommand, *command);
        run = [command] { return command->run(); };
    };
    addCommand("build", declareBuild, "Compile programs, and write their modules, reflection and manifests");
    addCommand("check", declareCheck, "Report errors, and write nothing");
    addCommand("clean", declareClean, "Remove the files that 'build' has written for the programs");
    addCommand("scan", declareScan, "Print what each program includes");
    addCommand("reflect", declareReflect, "Print the interface of sources, a built program's folder, a pack or a .spv");
    addCommand("preprocess", declareShow, "Print one variant's preprocessed text");
    addCommand("disassemble", declareShow, "Print one variant's modules as assembly");
    addCommand("pack", declarePack, "Put programs that have been built in one file");
    addCommand("unpack", declareUnpack, "Write the folders of a pack's programs");
    addCommand("diff", declareDiff, "Tell how two builds differ in their programs, interfaces and modules");
    addCommand("lsp", declareLsp, "Serve an editor through the Language Server Protocol");
    addCommand("cache", declareCache, "Inspect or clean the local cache, or check the shared one");
    addCommand("cmake-build", declareCMakeBuild, "");
    addCommand("cmake-status", declareCMakeStatus, "");
    addCommand("cmake-project", declareCMakeProject, "");
    return run;
}

const CLI::App& innermostCommand(const CLI::App& app, std::span<const std::string> words) {
    const auto isNamed = [&](const CLI::App* command) {
        return !words.empty() && command->get_name() == words.front();
    };
    const std::vector<const CLI::App*> named = app.get_subcommands(isNamed);
    return named.empty() ? app : innermostCommand(*named.front(), words.subspan(1));
}

Syntax::Word wordOf(const CLI::Option& option) {
    Syntax::Word word{.help = option.get_description()};
    if (option.get_positional()) word.names.push_back(option.get_name());
    for (const std::string& name : option.get_snames()) word.names.push_back('-' + name);
    for (const std::string& name : option.get_lnames()) word.names.push_back("--" + name);
    if (option.get_expected_max() != 0) word.value = option.get_type_name();
    // Those of `addChoice` are in the name of its type.
    if (word.value.find('|') != std::string::npos) {
        for (const std::string_view choice : split(word.value, '|')) word.choices.emplace_back(choice);
    }
    for (const Option& row : allOptions()) {
        if (row.choices.empty() || row.isPath() || row.longFlag() != word.names.back()) continue;
        for (const std::string_view choice : split(row.choices, ',')) word.choices.emplace_back(choice);
    }
    return word;
}

}  // namespace

Syntax syntaxOf(std::span<const std::string> words) {
    CLI::App app;
    const std::function<ExitStatus()> owner = declareCommands(app, words);
    const CLI::App& command = innermostCommand(app, words);
    const auto isShown = [](const auto* item) { return !item->get_group().empty(); };
    Syntax syntax;
    for (const CLI::App* inner : command.get_subcommands(isShown))
        syntax.commands.push_back({{inner->get_name()}, inner->get_description()});
    for (const CLI::Option* option : command.get_options(isShown))
        (option->get_positional() ? syntax.operands : syntax.flags).push_back(wordOf(*option));
    return syntax;
}

ExitStatus runCommandLine(std::vector<std::string> words) {
    // The scripts in `shells` call this, with a command line that is still being typed.
    if (!words.empty() && words.front() == "complete") {
        printOutput(completionsOf(std::span(words).subspan(1)));
        return ExitStatus::Done;
    }
    CLI::App app;
    const std::function<ExitStatus()> run = declareCommands(app, words);
    checkSwitches(innermostCommand(app, words), words);
    try {
        app.parse(normalize(words));
    } catch (const CLI::CallForHelp&) {
        printOutput(app.help());
        return ExitStatus::Done;
    } catch (const CLI::CallForVersion& request) {
        printOutput(formatText("{}\n", request.what()));
        return ExitStatus::Done;
    } catch (const CLI::ParseError& error) {
        for (const std::string& unknown : app.remaining(true)) {
            if (const std::string meant = nearestWord(syntaxOf(words), unknown); !meant.empty())
                fail("there is no {} '{}'; did you mean '{}'?", unknown.starts_with('-') ? "flag" : "command", unknown,
                     meant);
        }
        fail("{} (--help shows the usage)", error.what());
    }
    if (run) return run();
    printError(app.help());
    return ExitStatus::WrongCall;
}

}  // namespace shaderkiln
