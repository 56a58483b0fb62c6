#include <algorithm>
#include <array>
#include <filesystem>

#include "plugin/base/failure.hpp"
#include "plugin/base/system/console.hpp"
#include "plugin/base/system/files.hpp"
#include "tests/benchmark/parts.hpp"

namespace shaderkiln::benchmark {
namespace {

/// `pattern` for each number below `count`, which `{0}` stands for.
std::string repeat(size_t count, std::string_view pattern) {
    std::string text;
    for (size_t number = 0; number < count; ++number) text += formatArguments(pattern, fmt::make_format_args(number));
    return text;
}

std::string writeShader(const std::string& path, std::string_view globals, std::string_view body) {
    writeFile(path,
              formatText("#version 450\nlayout(location = 0) out float o;\n{}\nvoid main() {{\n{}}}\n", globals, body));
    return path;
}

Command compiling(const std::string& folder, std::string_view globals, std::string_view body) {
    return {dropIn, writeShader(folder + "/a.frag", globals, body), "-o", folder + "/a.spv"};
}

Command building(const std::string& folder) {
    return {tool, "build", "--no-cache", "-j1", folder, "-o", folder + "-out"};
}

Command statements(const std::string& folder, size_t count) {
    return compiling(folder, "", repeat(count, "if (o < {0}.0) o += sin(o);\n"));
}

Command functions(const std::string& folder, size_t count) {
    return compiling(folder, repeat(count, "float f{0}(float x) {{ return x * x; }}\n"),
                     repeat(count, "o = f{0}(o);\n"));
}

Command macros(const std::string& folder, size_t count) {
    return compiling(folder, repeat(count, "#define M{0}(x) (x * x)\n"), repeat(count, "o = M{0}(o);\n"));
}

Command includes(const std::string& folder, size_t count) {
    for (size_t number = 0; number < count; ++number) {
        writeFile(formatText("{}/{}.h", folder, number), formatText("#pragma once\nfloat v{};\n", number));
    }
    return compiling(folder, repeat(count, "#include \"{0}.h\"\n"), "");
}

Command constants(const std::string& folder, size_t count) {
    return compiling(folder, repeat(count, "const vec2 c{0} = vec2({0}, 1) * 0.5;\n"),
                     repeat(count, "o += c{0}[int(o)];\n"));
}

Command permutations(const std::string& folder, size_t count) {
    writeShader(folder + "/a.frag", "", "o = float(N);\n");
    Command command = building(folder);
    command.push_back("--permute=N=-1" + repeat(count - 1, ",{0}"));
    return command;
}

Command programs(const std::string& folder, size_t count) {
    for (size_t number = 0; number < count; ++number)
        writeShader(formatText("{}/p{}.frag", folder, number), "", "o = 1.0;\n");
    return building(folder);
}

struct Dimension {
    std::string_view name;
    size_t usual;
    Command (*prepare)(const std::string& folder, size_t count);
};

constexpr auto dimensions = std::to_array<Dimension>({
    {"statements", 2000, statements},
    {"functions", 1000, functions},
    {"macros", 2000, macros},
    {"includes", 200, includes},
    {"constants", 1000, constants},
    {"permutations", 100, permutations},
    {"programs", 100, programs},
});

Measurement bestOfFive(const Corpus& corpus, const Dimension& dimension, size_t count) {
    const std::string folder = formatText("{}/{}{}", corpus.scratch, dimension.name, count);
    createFolders(folder);
    const Command command = dimension.prepare(folder, count);
    std::array<Measurement, 5> runs;
    std::ranges::generate(runs, [&] { return measure(command); });
    if (!std::ranges::all_of(runs, &Measurement::succeeded)) fail("{} {} do not compile", count, dimension.name);
    return std::ranges::min(runs, {}, &Measurement::milliseconds);
}

}  // namespace

void growTenfold(const Corpus& corpus) {
    printOutput("Ten times the input\n");
    for (const Dimension& dimension : dimensions) {
        const Measurement usual = bestOfFive(corpus, dimension, dimension.usual);
        const Measurement tenfold = bestOfFive(corpus, dimension, 10 * dimension.usual);
        printOutput(
            formatText("  {:5} {:13} {:5.1f} ms, {:4.1f} MB; then {:4.1f} times the time, {:4.1f} times the memory\n",
                       dimension.usual, dimension.name, usual.milliseconds, usual.peakMegabytes,
                       tenfold.milliseconds / usual.milliseconds, tenfold.peakMegabytes / usual.peakMegabytes));
    }
}

}  // namespace shaderkiln::benchmark
