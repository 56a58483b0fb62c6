#include <thread>

#include <filesystem>

#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

class Watch : public Workspace {
protected:
    Watch() {
        write("s/lit.frag", fragmentShader("#include \"gain.glsl\"", "GAIN"));
        write("s/other.comp", computeShader());
        write("inc/gain.glsl", "#define GAIN 2.0\n");
    }

    void TearDown() override {
        if (!exists("pid")) return;
        EXPECT_THAT(run("kill $(cat pid)"), Succeeds()) << "it has ended by itself";
    }

    /// Returns what the first build printed.
    std::string start(const std::string& arguments) {
        write("log", "");
        run("timeout 600 shaderkiln build --watch --explain -j1 " + arguments + " >>log 2>&1 & echo $! >pid");
        return nextBuild();
    }

    /// All at once, so that even a stalled machine shows no half of a file.
    void save(const std::string& name, const std::string& text) const {
        write("saving", text);
        std::filesystem::rename(path("saving"), path(name));
    }

    /// What was printed since the last call, once that has a whole line with `text`.
    std::string awaitLine(std::string_view text) {
        for (int patience = 6000; patience > 0; --patience) {
            std::string news = read("log").substr(seen_);
            if (news.find(text) != std::string::npos && news.ends_with('\n')) {
                seen_ += news.size();
                return news;
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        ADD_FAILURE() << "never printed '" << text << "':\n" << read("log");
        return "";
    }

    std::string nextBuild() { return awaitLine(" ms\n"); }

    static auto buildsOnly(const std::string& program) {
        return testing::AllOf(StartsWith(program + ": "), HasSubstr("\n1 program: "));
    }

    size_t seen_ = 0;
};

TEST_F(Watch, RebuildsOnlyWhatAnEditReaches) {
    EXPECT_THAT(start("s -Iinc"), HasSubstr("2 programs"));
    save("inc/gain.glsl", "#define GAIN 3.0\n");
    EXPECT_THAT(nextBuild(), buildsOnly("lit"));
    EXPECT_THAT(listing("out/lit/lit.frag.spv"), HasSubstr("%float 3"));

    save("s/gain.glsl", "#define GAIN 4.0\n");
    EXPECT_THAT(nextBuild(), buildsOnly("lit"));

    const FileTimes before = times("out");
    save("s/other.comp", computeShader("// A comment."));
    EXPECT_THAT(nextBuild(), buildsOnly("other"));
    EXPECT_EQ(times("out"), before);

    save("s/lit.vert", vertexShader());
    EXPECT_THAT(nextBuild(), buildsOnly("lit"));
    save("s/new.comp", computeShader());
    EXPECT_THAT(nextBuild(), buildsOnly("new"));
    build("s -Iinc --no-cache -o fresh");
    EXPECT_EQ(contents("out"), contents("fresh"));
}

TEST_F(Watch, OutlivesErrorsAndKeepsTheOutputs) {
    start("s/lit.frag s/other.comp -Iinc");
    const FileBytes outputs = contents("out");
    remove("inc/gain.glsl");
    EXPECT_THAT(nextBuild(), HasSubstr("s/lit.frag:2:"));
    remove("s/other.comp");
    EXPECT_THAT(nextBuild(), testing::AllOf(HasSubstr("cannot read 's/other.comp'"), HasSubstr("1 program, 1 failed")));
    EXPECT_EQ(contents("out"), outputs);

    save("s/other.comp", computeShader());
    EXPECT_THAT(nextBuild(), buildsOnly("other"));
    save("inc/gain.glsl", "#define GAIN 5.0\n");
    EXPECT_THAT(nextBuild(), buildsOnly("lit"));
    EXPECT_THAT(listing("out/lit/lit.frag.spv"), HasSubstr("%float 5"));
}

TEST_F(Watch, RestoresDeletedOutputsButLeavesAnotherBuildsAlone) {
    start("s -Iinc");
    const FileBytes outputs = contents("out");
    for (const char* lost : {"out/lit/lit.frag.spv", "out/lit/manifest.json"}) {
        remove(lost);
        EXPECT_THAT(nextBuild(), buildsOnly("lit"));
        EXPECT_EQ(contents("out"), outputs);
    }
    build("s/lit.frag -Iinc -g");
    save("s/other.comp", computeShader("// A comment."));
    EXPECT_THAT(nextBuild(), buildsOnly("other"));
}

TEST_F(Watch, FollowsTheProjectFile) {
    const auto project = [](std::string_view options) {
        return formatText(R"({{"format": 1, "include_directories": ["inc"],
            "programs": [{{"sources": ["s/other.comp"]}}, {{"sources": ["s/lit.frag"]{}}}]}})",
                          options);
    };
    write("shaderkiln.json", project(""));
    start("");
    save("shaderkiln.json", project(","));
    EXPECT_THAT(awaitLine("error"), HasSubstr("shaderkiln.json"));
    save("shaderkiln.json", project(R"(, "permutations": ["A=0,1"], "severities": ["unused-axis=off"])"));
    EXPECT_THAT(nextBuild(), buildsOnly("lit"));
    EXPECT_EQ(readJson("out/lit/manifest.json")["variants"].size(), 2U);
}

TEST_F(Watch, AWrongCallEndsAtOnce) {
    EXPECT_THAT(run("timeout 60 shaderkiln build --watch nowhere"), FailsWith(2, "nowhere"));
    EXPECT_THAT(run("timeout 60 shaderkiln build --watch s --check"), FailsWith(2, "excludes"));
}

TEST_F(Watch, KeepsAPackUpToDate) {
    start("s -Iinc --pack game.pack");
    const auto isCurrent = [&] { return run("shaderkiln build s -Iinc --pack game.pack --check"); };
    save("inc/gain.glsl", "#define GAIN 3.0\n");
    nextBuild();
    EXPECT_THAT(isCurrent(), Succeeds());
    remove("game.pack");
    nextBuild();
    EXPECT_THAT(isCurrent(), Succeeds());

    const std::string whole = read("game.pack");
    save("inc/gain.glsl", "#error broken\n");
    nextBuild();
    save("s/other.comp", computeShader("shared int x;", "x = 1;"));
    nextBuild();
    EXPECT_EQ(read("game.pack"), whole) << "one of its programs still fails";
    save("inc/gain.glsl", "#define GAIN 4.0\n");
    nextBuild();
    EXPECT_THAT(isCurrent(), Succeeds());

    remove("s/other.comp");
    nextBuild();
    EXPECT_EQ(run("shaderkiln unpack game.pack -o again && ls again").out, "lit\n");
}

}  // namespace
}  // namespace shaderkiln::tests
