#include <shaderc/shaderc.h>

#include <sstream>

#include "plugin/base/failure.hpp"
#include "plugin/base/system/console.hpp"
#include "plugin/base/system/os.hpp"
#include "plugin/base/system/process.hpp"
#include "tests/benchmark/parts.hpp"

namespace shaderkiln::benchmark {
namespace {

/// In milliseconds of processor time.
struct LibraryTimes {
    double loading = 0;
    double first = 0;
    double later = 0;
};

std::optional<LibraryTimes> timeLibrary(const std::string& library, const Corpus& corpus, const ProgramSource& source,
                                        shaderc_optimization_level level) {
    constexpr std::array<shaderc_shader_kind, stageCount> kinds = {
        shaderc_vertex_shader, shaderc_tess_control_shader, shaderc_tess_evaluation_shader, shaderc_geometry_shader,
        shaderc_task_shader,   shaderc_mesh_shader,         shaderc_fragment_shader,        shaderc_compute_shader,
        shaderc_raygen_shader, shaderc_intersection_shader, shaderc_anyhit_shader,          shaderc_closesthit_shader,
        shaderc_miss_shader,   shaderc_callable_shader};
    const ProcessResult result =
        runProgram(LIBRARY_CLIENT, {library, std::to_string(level), "5", std::to_string(kinds[indexOf(source.stage)]),
                                    source.path, corpus.folder});
    if (result.status == 1) return std::nullopt;
    if (result.status != 0) fail("cannot use '{}'; set LIBSHADERC to the path of libshaderc.so.1", library);
    LibraryTimes times;
    std::istringstream(result.output) >> times.loading >> times.first >> times.later;
    return times;
}

struct LibraryRow {
    std::vector<double> theirs;
    std::vector<double> ours;

    void add(double their, double our) {
        theirs.push_back(their);
        ours.push_back(our);
    }

    std::string text(std::string_view title) const {
        return formatText("  {:28} libshaderc {:7.3f} ms, Shaderkiln {:6.3f} ms: {:.1f} times faster\n", title,
                          median(theirs), median(ours), median(theirs) / median(ours));
    }
};

}  // namespace

void compileInLibrary(const Corpus& corpus) {
    const std::string chosen = corpus.pathFrom("LIBSHADERC");
    const std::string original = chosen.empty() ? "libshaderc.so.1" : chosen;
    for (const auto level : {shaderc_optimization_level_zero, shaderc_optimization_level_performance}) {
        LibraryRow first;
        LibraryRow loaded;
        LibraryRow later;
        for (const ProgramSource& source : corpus.sources) {
            const std::optional<LibraryTimes> theirs = timeLibrary(original, corpus, source, level);
            if (!theirs) continue;
            const std::optional<LibraryTimes> ours = timeLibrary(OWN_LIBSHADERC, corpus, source, level);
            if (!ours) fail("only the original compiles '{}'", source.path);
            first.add(theirs->first, ours->first);
            loaded.add(theirs->loading + theirs->first, ours->loading + ours->first);
            later.add(theirs->later, ours->later);
        }
        if (first.ours.empty()) fail("no shader in '{}' compiles", corpus.folder);
        printOutput(formatText("libshaderc's interface, {}: median processor time of {} shaders\n",
                               level == shaderc_optimization_level_zero ? "unoptimized" : "optimized",
                               first.ours.size()));
        printOutput(first.text("first compile of a process") + loaded.text("the same, with loading") +
                    later.text("a later compile"));
    }
}

}  // namespace shaderkiln::benchmark
