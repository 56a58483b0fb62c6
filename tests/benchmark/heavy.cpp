// Work on which start-up does not count.

#include <filesystem>

#include "plugin/base/system/console.hpp"
#include "plugin/base/system/files.hpp"
#include "tests/benchmark/cases.hpp"
#include "tests/benchmark/parts.hpp"

namespace shaderkiln::benchmark {
namespace {

void compareWithoutStartUp(const Corpus& corpus, std::span<const Case> cases, size_t copies, int rounds) {
    double theirTotal = 0;
    double ourTotal = 0;
    size_t count = 0;
    for (const Case& current : cases) {
        if (!measure(current.command(corpus.glslc)).succeeded) continue;
        MarginalTime theirs(current, corpus.glslc, copies);
        MarginalTime ours(current, dropIn, copies);
        for (int round = 0; round < rounds; ++round) {
            theirs.measureAgain();
            ours.measureAgain();
        }
        theirTotal += theirs.milliseconds();
        ourTotal += ours.milliseconds();
        ++count;
    }
    printOutput(
        formatText("{} shaders without start-up, on one thread\n  glslc {:.1f} ms, shaderkiln-glslc {:.1f} ms: "
                   "{:.1f} times faster\n",
                   count, theirTotal, ourTotal, theirTotal / ourTotal));
}

}  // namespace

void compileLargest(const Corpus& corpus) {
    const std::vector<Case> cases = casesOf(corpus);
    compareWithoutStartUp(corpus, std::span(cases).first(std::min<size_t>(cases.size(), 10)), 100, 5);
}

void compileAllWithoutStartUp(const Corpus& corpus) {
    compareWithoutStartUp(corpus, casesOf(corpus), 30, 2);
}

void buildAllAtOnce(const Corpus& corpus) {
    Json programs = Json::array();
    double theirs = 0;
    for (const Case& current : casesOf(corpus)) {
        Command command = current.command(corpus.glslc);
        command.emplace_back("-O");
        const Measurement reference = measure(command);
        if (!reference.succeeded) continue;
        theirs += reference.processorMilliseconds;
        programs.push_back(current.program(formatText("p{}", programs.size())));
    }
    writeFile("whole.json", Json{{"format", 1}, {"programs", programs}}.dump());
    std::vector<double> times;
    for (int round = 0; round < 5; ++round) {
        std::filesystem::remove_all(corpus.scratch + "/cache");
        times.push_back(
            measureSuccess({tool, "build", "-O", "--project=whole.json", formatText("--output=whole{}", round)})
                .processorMilliseconds);
    }
    printOutput(
        formatText("{} shaders with -O and an empty cache; processor time\n  a glslc for each {:.0f} ms, one "
                   "shaderkiln build {:.0f} ms: {:.1f} times less\n",
                   programs.size(), theirs, median(times), theirs / median(times)));
}

}  // namespace shaderkiln::benchmark
