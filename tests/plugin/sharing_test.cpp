// Work that a build leaves out must never show in what it writes.

#include <random>
#include <thread>

#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

class SharedStages : public Workspace {
protected:
    int compiledBy(const std::string& arguments) const { return build("--no-cache " + arguments)["compiled"]; }

    /// Each variant of the last build of `mesh` has the modules that a build of it alone gives.
    void expectSameAsAlone(const std::string& options) const {
        const Json manifest = readJson("out/mesh/manifest.json");
        for (const Json& variant : manifest["variants"]) {
            std::string arguments = "mesh.vert mesh.frag --no-cache -o alone " + options;
            for (const auto& macro : variant["defines"].items())
                arguments += formatText(" -D{}={}", macro.key(), macro.value().get<std::string>());
            build(arguments);
            const Json alone = readJson("alone/mesh/manifest.json")["variants"][0];
            for (const size_t stage : {0, 1}) {
                EXPECT_EQ(read("out/mesh/" + variant["modules"][stage]["spirv"].get<std::string>()),
                          read("alone/mesh/" + alone["modules"][stage]["spirv"].get<std::string>()))
                    << arguments;
            }
        }
    }
};

TEST_F(SharedStages, AStageThatReadsNoAxisIsCompiledOnce) {
    write("mesh.vert", vertexShader());
    write("mesh.frag", fragmentShader("", "A + 2 * B + 4 * C + 8 * D + 16 * E + 32 * F"));
    std::string axes;
    for (const char name : std::string_view("ABCDEF")) axes += formatText(" --permute {}=0,1", name);
    EXPECT_EQ(compiledBy("mesh.vert mesh.frag --jobs=1" + axes), 1 + 64);
    EXPECT_EQ(compiledBy("mesh.vert mesh.frag --jobs=8" + axes), 1 + 64);
}

TEST_F(SharedStages, AnAxisCountsOnlyWhereItIsReached) {
    write("a.comp", computeShader("#if A\nconst int i = B;\n#endif"));
    EXPECT_EQ(compiledBy("a.comp --jobs=1 --permute A=0,1 --permute B=1,2,3"), 1 + 3);
}

TEST_F(SharedStages, EveryWayOfReadingAMacroCounts) {
    write("mesh.frag", fragmentShader("", "float(B)"));
    write("0.glsl", "#define V 1.0\n");
    write("1.glsl", "#define V 2.0\n");
    for (const char* reader : {"#ifdef A\n#define V 1.0\n#else\n#define V 2.0\n#endif",
                               "#if 0\n#elif defined(A)\n#include \"0.glsl\"\n#else\n#include \"1.glsl\"\n#endif",
                               "#ifndef A\n#define A 5\n#endif\n#define JOIN(x, y) x##y\n#define V float(A)",
                               "#undef A\n#define V float(B)"}) {
        write("mesh.vert", vertexShader(reader, "V"));
        build("mesh.vert mesh.frag --no-cache --permute A --permute B=1,2");
        expectSameAsAlone("");
    }
}

TEST_F(SharedStages, ANameThatIsPastedOrOnlySometimesAMacroCounts) {
    write("mesh.frag", fragmentShader());
    write("mesh.vert", vertexShader("#define JOIN(x, y) x##y\nfloat f() { float GAIN = 3.0, OTHER = 4.0; return 1.0; }",
                                    "JOIN(SI, ZE) + f()"));
    build("mesh.vert mesh.frag --no-cache --permute SIZE=1,2 --permute 'GAIN?=gain'");
    expectSameAsAlone("");
}

TEST_F(SharedStages, ASharedStageIsStillFittedToEachPartner) {
    write("mesh.vert", vertexShader("layout(location = 1) out float fog;", "fog = 2.0"));
    write("mesh.frag",
          fragmentShader("#ifdef FOG\nlayout(location = 1) in FOG fog;\n#else\nconst float fog = 1.0;\n#endif", "fog"));
    build("mesh.vert mesh.frag --no-cache -O --optimize-across-stages --permute 'FOG?=float'");
    expectSameAsAlone("-O --optimize-across-stages");
    EXPECT_THAT(run("shaderkiln build mesh.vert mesh.frag --permute 'FOG=float,flat int'"),
                FailsWith(1, "[stage-mismatch]"));
}

/// Enough programs for the build to go by the files' status.
class ManyPrograms : public Workspace {
protected:
    ManyPrograms() {
        write("late/common.glsl", "#define SIZE 1\n");
        for (int index = 0; index < count; ++index)
            write(formatText("src/p{}.comp", index),
                  formatText("#version 450\n#include <common.glsl>\nlayout(local_size_x = SIZE, local_size_y = 1) in;\n"
                             "void main() {{}} // {}\n",
                             index));
        write("early/other.glsl", "");
    }

    /// Builds until the files are old enough to be trusted.
    void settle() const {
        for (int round = 0; round < 2; ++round) {
            std::this_thread::sleep_for(std::chrono::milliseconds(40));
            build(arguments + " -o out");
        }
    }

    void expectUpToDateAfterBuild(const std::string& options = "") const {
        build(arguments + options + " -o out");
        remove("fresh");
        build(arguments + options + " --no-cache -o fresh");
        EXPECT_EQ(contents("out"), contents("fresh"));
    }

    static constexpr int count = 32;
    const std::string arguments = "src -Iearly -Ilate";
};

TEST_F(ManyPrograms, NoChangeIsMissed) {
    const std::string changes[] = {
        "cp -p src/p3.comp old && sed 's/y = 1/y = 2/' old >src/p3.comp && touch -r old src/p3.comp",
        "sed 's/y = 1/y = 3/' src/p4.comp >new && touch -r src/p4.comp new && mv new src/p4.comp",
        "echo '#define SIZE 2' >late/common.glsl",
        "echo '#define SIZE 3' >early/common.glsl",
        "rm early/common.glsl",
        "rm out/p5/manifest.json",
        "echo damaged >out/p6/manifest.json",
        "rm -r out/p7 cache",
    };
    for (const std::string& change : changes) {
        SCOPED_TRACE(change);
        settle();
        ASSERT_THAT(run(change), Succeeds());
        expectUpToDateAfterBuild();
    }
    settle();
    expectUpToDateAfterBuild(" -O");
}

TEST_F(ManyPrograms, ABuildWithNothingToDoSaysWhatTheFirstSaid) {
    replace("src/p1.comp", "void main() {}", "void main() { int spare; }");
    settle();
    const FileTimes before = times("out");
    EXPECT_THAT(run("shaderkiln build -o out " + arguments).err, HasSubstr("[unused-variable]"));
    const Json report = build(arguments + " -o out");
    EXPECT_EQ(report["compiled"], 0);
    EXPECT_EQ(report["cache_hits"], count);
    EXPECT_EQ(times("out"), before);
}

class LargeModule : public Workspace {
protected:
    LargeModule() {
        std::string body;
        for (int step = 0; step < 300; ++step) body += formatText("n = n * {} + 1;", step);
        write("large.comp", computeShader("layout(binding = 0) buffer B { int n; };", body));
        write("small.comp", computeShader());
    }
};

TEST_F(LargeModule, IsValidatedUnlessValidationIsOff) {
    replace("large.comp", "\nlayout(binding", formatText("\n{}\nlayout(binding", futureCapability));
    EXPECT_EQ(build("large.comp small.comp")["not_validated"], 1);
    EXPECT_EQ(build("large.comp small.comp")["validation_skipped"], 0);
    EXPECT_EQ(build("large.comp small.comp --no-validate")["validation_skipped"], 2);
}

TEST_F(LargeModule, IsValidatedOnceForItsHash) {
    write("logging-val",
          "#!/bin/sh\ncase \"$*\" in *--version*|*--help*) ;; *) echo run >>runs;; esac\nexec spirv-val \"$@\"\n");
    ASSERT_THAT(run("chmod +x logging-val && cp large.comp twin.comp"), Succeeds());
    build("large.comp twin.comp --jobs=1 --spirv-val ./logging-val");
    replace("large.comp", "void main", "// A comment changes the source, and not the module.\nvoid main");
    build("large.comp twin.comp --spirv-val ./logging-val");
    EXPECT_EQ(read("runs"), "run\n");
}

}  // namespace
}  // namespace shaderkiln::tests
