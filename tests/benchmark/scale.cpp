// Very many programs, and very many variants. `$EARLIER` names another shaderkiln to measure in turn.

#include "plugin/base/system/console.hpp"
#include "plugin/base/system/files.hpp"
#include "tests/benchmark/parts.hpp"

namespace shaderkiln::benchmark {
namespace {

std::vector<std::string> contenders(const Corpus& corpus) {
    const std::string earlier = corpus.pathFrom("EARLIER");
    return earlier.empty() ? std::vector<std::string>{tool} : std::vector<std::string>{tool, earlier};
}

}  // namespace

void buildNothing(const Corpus& corpus) {
    constexpr int count = 5000;
    createFolders("many");
    writeFile("many/shared.glsl", "layout(location = 0) out float o;\n");
    for (int number = 0; number < count; ++number)
        writeFile(formatText("many/p{}.frag", number),
                  formatText("#version 450\n#include \"shared.glsl\"\nvoid main() {{ o = {}.0; }}\n", number));
    const std::vector<std::string> programs = contenders(corpus);
    std::vector<std::vector<double>> times(programs.size());
    constexpr int unmeasuredRounds = 2;
    for (int round = 0; round < unmeasuredRounds + 11; ++round) {
        for (size_t index = 0; index < programs.size(); ++index) {
            const Measurement run =
                measureSuccess({programs[index], "build", "many", "-o", formatText("many-out{}", index)});
            if (round >= unmeasuredRounds) times[index].push_back(run.processorMilliseconds);
        }
    }
    printOutput(formatText("{} unchanged programs; processor time\n", count));
    for (size_t index = 0; index < programs.size(); ++index)
        printOutput(formatText("  {:.0f} ms for {}\n", median(times[index]), programs[index]));
}

void buildManyVariants(const Corpus& corpus) {
    constexpr int axes = 12;
    Command arguments = {"build", "--no-cache", "axes.frag"};
    std::string sum;
    for (int axis = 0; axis < axes; ++axis) {
        arguments.push_back(formatText("--permute=A{}=0,1", axis));
        sum += formatText(" + {} * A{}", 1 << axis, axis);
    }
    writeFile("axes.frag",
              formatText("#version 450\nlayout(location = 0) out float o;\nvoid main() {{ o = 0{}; }}\n", sum));
    printOutput(formatText("{} different variants; peak memory\n", 1 << axes));
    int folders = 0;
    for (const std::string& program : contenders(corpus)) {
        Command command = {program};
        command.insert(command.end(), arguments.begin(), arguments.end());
        command.push_back(formatText("--output=axes{}", folders++));
        const double plain = measureSuccess(command).peakMegabytes;
        command.emplace_back("--embed");
        printOutput(formatText("  {:.0f} MB, and {:.0f} MB with --embed, for {}\n", plain,
                               measureSuccess(command).peakMegabytes, program));
    }
}

}  // namespace shaderkiln::benchmark
