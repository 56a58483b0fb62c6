#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "plugin/build/engine/cmake_build.hpp"
#include "plugin/build/engine/outcome.hpp"
#include "plugin/model/plan.hpp"

/// `cli` parses arguments and prints. Whatever another interface could want too belongs in a room below.
///
/// These are the subcommands of `shaderkiln`. Each throws `Failure` if the call or the environment is wrong.
namespace shaderkiln {

/// From the best to the worst.
enum class ExitStatus : uint8_t {
    Done = 0,
    WrongShader = 1,
    /// Of a command that asks a question: the builds differ, or the shared cache does not work.
    No = 1,
    WrongCall = 2,
};

enum class MessageFormat : uint8_t { Text, Json, Sarif, GitHub };

struct Presentation {
    MessageFormat format = MessageFormat::Text;
    /// No progress bar and no summary.
    bool quiet = false;
    bool explain = false;
};

/// `build`, and also `check`, which is a build that goes nowhere.
struct BuildCommand {
    Selection selection;
    BuildOptions options;
    Presentation presentation;
    /// 0 for one thread per core.
    size_t jobs = 0;
    bool useCache = true;
    bool printTrees = false;
    bool watch = false;
    std::string reportFile;
    MakeRule rule;

    ExitStatus run() const;
};

/// Removes what `build` has written.
struct CleanCommand {
    Selection selection;

    ExitStatus run() const;
};

struct ScanCommand {
    enum class Format : uint8_t { Make, Json, Dot };

    Selection selection;
    Format format = Format::Make;
    std::vector<std::string> affectedBy;

    ExitStatus run() const;
};

struct ReflectCommand {
    Selection selection;
    bool json = false;

    ExitStatus run() const;
};

/// Packs what has been built.
struct PackCommand {
    /// Each is a program's, or an output folder.
    std::vector<std::string> folders;
    std::string output;
    MakeRule rule;

    ExitStatus run() const;
};

struct UnpackCommand {
    std::string pack;
    std::string output = "out";

    ExitStatus run() const;
};

/// Tells how two builds differ.
struct DiffCommand {
    /// Each is an output folder, a program's folder or a pack.
    std::string before;
    std::string after;
    enum class Format : uint8_t { Text, Json, Markdown } format = Format::Text;
    bool onlyInterface = false;

    ExitStatus run() const;
};

/// `preprocess` and `disassemble`, which print one variant as the build makes it.
struct ShowCommand {
    bool disassembles = false;
    Selection selection;
    /// Empty if there is only one.
    std::string program;
    /// Its name and tests of its macros, as in "oit FOG=1". Empty for the first.
    std::string variantWords;

    ExitStatus run() const;
};

/// The three that CMake's functions run. This builds a batch.
struct CMakeBuildCommand {
    CMakeBatch batch;
    /// A file with a CMake list of outputs. With it, the batch is built only if one is missing, and quietly.
    std::string restore;

    ExitStatus run() const;
};

/// Fails if the batch has left an error for one target.
struct CMakeStatusCommand {
    std::string status;
    std::string stamp;

    ExitStatus run() const;
};

/// Gathers the calls of all batches in one project file, and tidies up after the batches that are gone.
struct CMakeProjectCommand {
    std::string index;
    std::string output;

    ExitStatus run() const;
};

struct CacheCommand {
    enum class Action : uint8_t { Stats, Trim, Clear, Verify, Check };

    Action action = Action::Stats;
    /// For `trim`; empty for the cache's limit.
    std::string size;

    ExitStatus run() const;
};

/// Serves an editor on the standard streams. The folder `lsp` has it.
struct LspCommand {
    /// Empty for the one that is found from each file.
    std::string project;
    std::string variant;

    ExitStatus run() const;
};

/// Parses the words after the program's name, and runs the subcommand that they name.
ExitStatus runCommandLine(std::vector<std::string> words);

}  // namespace shaderkiln
