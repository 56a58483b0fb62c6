#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <limits>
#include <sstream>

#include "compiler/base/paths.hpp"
#include "plugin/support/failure.hpp"
#include "plugin/system/console.hpp"
#include "plugin/system/files.hpp"
#include "tests/benchmark/parts.hpp"

namespace shaderkiln::benchmark {
namespace {

namespace fs = std::filesystem;

struct Shader {
    Command flags;
    std::string path;
    uintmax_t moduleBytes = 0;

    /// Copies of one file have one output, so the drop-in too compiles them in turn, on one thread.
    Command command(const std::string& compiler, size_t copies) const {
        Command words = {compiler, "-c"};
        words.insert(words.end(), flags.begin(), flags.end());
        words.insert(words.end(), copies, path);
        return words;
    }
};

/// A line of `cases.txt` has glslc's flags, quoted where need be, and then a file.
std::vector<Shader> listShaders(const Corpus& corpus) {
    std::vector<Shader> shaders;
    std::istringstream lines(readFile(corpus.folder + "/cases.txt").bytes);
    for (std::string line; std::getline(lines, line);) {
        Command flags;
        std::istringstream words(line);
        for (std::string word; words >> std::quoted(word);) flags.push_back(word);
        if (!flags.empty())
            shaders.push_back({{flags.begin(), flags.end() - 1}, joinPath(corpus.folder, flags.back())});
    }
    if (!shaders.empty()) return shaders;
    for (const ProgramSource& source : corpus.sources) {
        shaders.push_back(
            {{target, "-I", corpus.folder, formatText("-fshader-stage={}", suffixOf(source.stage))}, source.path});
    }
    return shaders;
}

/// What each further copy adds to a process. Other load only ever adds time, so the best runs are compared.
class MarginalTime {
public:
    void add(const Shader& shader, const std::string& compiler) {
        once_ = std::min(once_, timeOf(shader.command(compiler, 1)));
        often_ = std::min(often_, timeOf(shader.command(compiler, 1 + furtherCopies)));
    }

    double milliseconds() const { return (often_ - once_) / furtherCopies; }

private:
    static constexpr size_t furtherCopies = 100;
    double once_ = std::numeric_limits<double>::max();
    double often_ = std::numeric_limits<double>::max();
};

}  // namespace

void compileLargest(const Corpus& corpus) {
    std::vector<Shader> shaders = listShaders(corpus);
    for (Shader& shader : shaders) {
        Command command = shader.command(dropIn, 1);
        command.insert(command.end(), {"-o", corpus.module()});
        if (measure(command).succeeded) shader.moduleBytes = fs::file_size(corpus.module());
    }
    std::erase_if(shaders, [](const Shader& shader) { return shader.moduleBytes == 0; });
    if (shaders.empty()) fail("no shader in '{}' compiles", corpus.folder);
    std::ranges::sort(shaders, std::greater(), &Shader::moduleBytes);
    shaders.resize(std::min<size_t>(shaders.size(), 10));

    const fs::path start = fs::current_path();
    fs::current_path(corpus.scratch);
    printOutput("The shaders with the largest modules, without start-up, on one thread\n");
    double theirTotal = 0;
    double ourTotal = 0;
    for (const Shader& shader : shaders) {
        MarginalTime theirs;
        MarginalTime ours;
        for (int round = 0; round < 5; ++round) {
            theirs.add(shader, corpus.glslc);
            ours.add(shader, dropIn);
        }
        printOutput(formatText("  {:28} glslc {:6.2f} ms, shaderkiln-glslc {:5.2f} ms\n", fileNameOf(shader.path),
                               theirs.milliseconds(), ours.milliseconds()));
        theirTotal += theirs.milliseconds();
        ourTotal += ours.milliseconds();
    }
    fs::current_path(start);
    printOutput(formatText("  {:.1f} ms against {:.1f} ms in all: {:.1f} times faster\n", ourTotal, theirTotal,
                           theirTotal / ourTotal));
}

}  // namespace shaderkiln::benchmark
