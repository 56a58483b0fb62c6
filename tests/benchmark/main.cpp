#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "depscan/paths.hpp"
#include "depscan/program.hpp"
#include "plugin/support/json.hpp"
#include "plugin/system/console.hpp"
#include "plugin/system/files.hpp"
#include "plugin/system/os.hpp"
#include "tests/benchmark/measure.hpp"

namespace shaderkiln::benchmark {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view usage = R"(Compares Shaderkiln with glslc on the shaders in a folder and below.

Usage: shaderkiln-benchmark FOLDER [compile] [ninja] [cache] [configure]

  compile     one process per shader (the default)
  ninja       a clean Ninja build of the vertex and fragment pairs
  cache       an optimized build of those pairs: without the cache, cold and warm
  configure   CMake's time for 2,000 programs

The environment variable GLSLC names glslc if it is not on the path.
)";

constexpr const char* target = "--target-env=vulkan1.3";
constexpr const char* tool = BIN_FOLDER "/shaderkiln";

/// CMake's bracket argument, in which nothing is special.
std::string literal(std::string_view text) {
    return formatText("[==[{}]==]", text);
}

class Benchmark {
public:
    explicit Benchmark(const std::string& folder)
        : folder_(fs::canonical(folder).string()),
          scratch_((fs::temp_directory_path() / formatText("shaderkiln-benchmark-{}", os::processId())).string()) {
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder_)) {
            const std::string path = entry.path().string();
            if (const auto name = parseShaderName(path); name && entry.is_regular_file())
                sources_.push_back({path, name->stage});
        }
        std::ranges::sort(sources_, {}, &ProgramSource::path);
        if (const std::string chosen = environmentVariable("GLSLC"); !chosen.empty()) glslc_ = chosen;
        fs::create_directory(scratch_);
        setenv("SHADERKILN_CACHE_DIR", (scratch_ + "/cache").c_str(), 1);
    }
    Benchmark(const Benchmark&) = delete;
    Benchmark& operator=(const Benchmark&) = delete;
    ~Benchmark() {
        std::error_code ignored;
        fs::remove_all(scratch_, ignored);
    }

    /// The two compilers take turns, so that the machine's other load falls on both alike.
    void compile() const {
        std::vector<Measurement> theirs;
        std::vector<Measurement> ours;
        size_t refused = 0;
        for (const ProgramSource& source : sources_) {
            const Measurement reference = compileWith(glslc_, source);
            if (!reference.succeeded) continue;
            const Measurement own = compileWith(BIN_FOLDER "/shaderkiln-glslc", source);
            refused += own.succeeded ? 0 : 1;
            if (!own.succeeded) continue;
            theirs.push_back(reference);
            ours.push_back(own);
        }
        if (ours.empty()) fail("no shader in '{}' compiles with both", folder_);

        printOutput(
            formatText("{} shaders, one process each ({} more that only glslc compiles)\n", ours.size(), refused));
        const double theirTime = printRow("glslc", theirs);
        const double ourTime = printRow("shaderkiln-glslc", ours);
        printOutput(formatText("  {:.1f} times faster\n", theirTime / ourTime));
    }

    void ninja() const {
        const std::vector<Program> programs = pairs();
        std::string theirs;
        std::string ours;
        std::string modules;
        for (const Program& program : programs) {
            ours += formatText("add_shader_program({} SOURCES {} {} INCLUDE_DIRECTORIES {} TARGET_ENV vulkan1.3)\n",
                               program.name, literal(program.sources[0].path), literal(program.sources[1].path),
                               literal(folder_));
            for (const ProgramSource& source : program.sources) {
                const std::string module = formatText("{}.{}.spv", program.name, suffixOf(source.stage));
                modules += ' ' + module;
                theirs += formatText(
                    "add_custom_command(OUTPUT {0} DEPENDS {1} DEPFILE {0}.d VERBATIM\n"
                    "  COMMAND {2} {3} -I {4} -MD -fshader-stage={5} {1} -o {0})\n",
                    module, literal(source.path), literal(glslc_), target, literal(folder_), suffixOf(source.stage));
            }
        }
        const auto cleanBuild = [&](const std::string& body) {
            configureProject(body);
            fs::remove_all(scratch_ + "/cache");
            return timeOf({CMAKE_EXECUTABLE, "--build", scratch_ + "/project/build"});
        };
        const double theirTime = cleanBuild(theirs + "add_custom_target(shaders ALL DEPENDS" + modules + ")\n");
        const double ourTime = median({cleanBuild(ours), cleanBuild(ours), cleanBuild(ours)});
        printOutput(
            formatText("A clean Ninja build of {} pairs\n  glslc with depfiles   {:8.0f} ms\n"
                       "  add_shader_program()  {:8.0f} ms\n  {:.1f} times faster\n",
                       programs.size(), theirTime, ourTime, theirTime / ourTime));
    }

    void cache() const {
        const std::vector<Program> programs = pairs();
        double theirTime = 0;
        Json project = {{"format", 1}, {"include_directories", Json::array({folder_})}};
        for (const Program& program : programs) {
            for (const ProgramSource& source : program.sources)
                theirTime += compileWith(glslc_, source, "-O").milliseconds;
            project["programs"].push_back(
                {{"name", program.name}, {"sources", Json::array({program.sources[0].path, program.sources[1].path})}});
        }
        writeFile(scratch_ + "/project.json", jsonText(project));

        const auto build = [&](const char* option) {
            fs::remove_all(scratch_ + "/out");
            return timeOf({tool, "build", "--project", scratch_ + "/project.json", "-o", scratch_ + "/out", "-O",
                           target, option});
        };
        std::vector<double> uncached;
        std::vector<double> cold;
        std::vector<double> warm;
        for (int round = 0; round < 5; ++round) {
            fs::remove_all(scratch_ + "/cache");
            uncached.push_back(build("--no-cache"));
            cold.push_back(build("--quiet"));
            warm.push_back(build("--quiet"));
        }
        printOutput(
            formatText("An optimized build of {} pairs into an empty folder\n  glslc -O per shader  {:8.0f} ms\n"
                       "  without the cache    {:8.0f} ms\n  cold cache           {:8.0f} ms  {:+.1f}%\n"
                       "  warm cache           {:8.0f} ms  {:.0f} times faster than glslc\n",
                       programs.size(), theirTime, median(uncached), median(cold),
                       100 * (median(cold) / median(uncached) - 1), median(warm), theirTime / median(warm)));
    }

    void configure() const {
        const auto timeLoop = [&](std::string_view body) {
            const std::string loop = formatText("foreach(n RANGE 1 2000)\n{}\nendforeach()\n", body);
            return median({configureProject(loop), configureProject(loop), configureProject(loop)});
        };
        // One command and one target a program, and absolute paths, which CMake resolves fastest.
        const double bare = timeLoop(
            "set(s ${CMAKE_SOURCE_DIR}/p${n}.vert)\nset(o ${CMAKE_BINARY_DIR}/p${n}.spv)\n"
            "add_custom_command(OUTPUT ${o} DEPENDS ${s} DEPFILE ${o}.d COMMAND glslc -MD ${s} -o ${o} VERBATIM)\n"
            "add_custom_target(p${n} ALL DEPENDS ${o})");
        const double ours = timeLoop("add_shader_program(p${n} SOURCES p${n}.vert p${n}.frag)");
        printOutput(
            formatText("Configuring 2,000 programs\n  bare custom commands  {:8.0f} ms\n"
                       "  add_shader_program()  {:8.0f} ms\n  {:.2f} times as long\n",
                       bare, ours, ours / bare));
    }

private:
    Measurement compileWith(const std::string& compiler, const ProgramSource& source, const char* level = "-O0") const {
        const std::string output = scratch_ + "/module.spv";
        fs::remove(output);
        return measure({compiler, target, level, "-I", folder_, formatText("-fshader-stage={}", suffixOf(source.stage)),
                        source.path, "-o", output});
    }

    /// Returns the median time.
    static double printRow(std::string_view name, const std::vector<Measurement>& measurements) {
        std::vector<double> times;
        std::vector<double> peaks;
        for (const Measurement& measurement : measurements) {
            times.push_back(measurement.milliseconds);
            peaks.push_back(measurement.peakMegabytes);
        }
        printOutput(formatText("  {:18} median {:7.2f} ms, peak memory {:5.1f} MB (at most {:.1f} MB)\n", name,
                               median(times), median(peaks), std::ranges::max(peaks)));
        return median(times);
    }

    /// The programs that consist of a vertex and a fragment shader which go together.
    std::vector<Program> pairs() const {
        std::vector<Program> programs;
        for (const Program& program : groupByStem(sources_)) {
            const std::vector<ProgramSource>& both = program.sources;
            if (both.size() != 2 || both[0].stage != Stage::Vertex || both[1].stage != Stage::Fragment) continue;
            if (!measure({tool, "check", target, "-I", folder_, both[0].path, both[1].path}).succeeded) continue;
            programs.push_back({formatText("p{}", programs.size()), both});
        }
        if (programs.empty()) fail("no vertex and fragment shader in '{}' form a program", folder_);
        return programs;
    }

    /// Returns the time that it took.
    double configureProject(const std::string& body) const {
        const std::string project = scratch_ + "/project";
        fs::remove_all(project);
        fs::create_directory(project);
        writeFile(project + "/CMakeLists.txt",
                  "cmake_minimum_required(VERSION 3.22)\nproject(Benchmark NONE)\nfind_package(Shaderkiln REQUIRED)\n" +
                      body);
        return timeOf({CMAKE_EXECUTABLE, "-S", project, "-B", project + "/build", "-GNinja",
                       formatText("-DShaderkiln_DIR={}", BUILD_FOLDER)});
    }

    std::string folder_;
    std::string scratch_;
    std::string glslc_ = "glslc";
    std::vector<ProgramSource> sources_;
};

void run(const std::string& folder, std::vector<std::string_view> parts) {
    const Benchmark benchmark(folder);
    if (parts.empty()) parts.emplace_back("compile");
    for (const std::string_view part : parts) {
        if (part == "compile") {
            benchmark.compile();
        } else if (part == "ninja") {
            benchmark.ninja();
        } else if (part == "cache") {
            benchmark.cache();
        } else if (part == "configure") {
            benchmark.configure();
        } else {
            fail("there is no part '{}'", part);
        }
    }
}

}  // namespace
}  // namespace shaderkiln::benchmark

int main(int argc, char** argv) {
    using namespace shaderkiln;
    if (argc < 2 || argv[1][0] == '-') {
        printError(benchmark::usage);
        return 2;
    }
    try {
        benchmark::run(argv[1], {argv + 2, argv + argc});
        return 0;
    } catch (const std::exception& error) {
        printError(formatText("shaderkiln-benchmark: error: {}\n", error.what()));
        return 1;
    }
}
