// Users' files with tempting names lie among the sources and the outputs, while builds, prunes, packs, cleans and
// installs run at random, side by side, and get killed. No user's file may change, and each success must leave what a
// clean build leaves.

#include "plugin/base/text.hpp"
#include "tests/cmake/project.hpp"
#include "tests/support/random_project.hpp"

namespace shaderkiln::tests {
namespace {

constexpr auto temptingFolders = std::to_array({"src/shaders", "src/shaders/p0", "src/shaders/p1", "src/shaders/extra",
                                                "src/shaders/old", "src/bin", "src/gen/shaders"});
constexpr auto temptingNames =
    std::to_array({"manifest.json", "0cc175b9c0f1b6a831c399e269772661.json", "0cc175b9c0f1b6a831c399e269772661.spv",
                   "0cc175b9c0f1b6a831c399e269772661.debug.spv", "other.frag.spv", "p0.h", "old.c", "notes.txt",
                   "save.kiln-tmp", "game.pack.old"});

class UsersFiles : public CMakeProject {
protected:
    void start(uint32_t seed) {
        project_.emplace(*this, seed);
        for (int count = 0; count < 12; ++count) scatter();
    }

    uint32_t below(size_t bound) { return project_->below(static_cast<uint32_t>(bound)); }

    void note(const std::string& step) { history_ += step + '\n'; }

    void scatter() {
        const std::string folder = temptingFolders[below(temptingFolders.size())];
        const std::string name = joinPath(folder, temptingNames[below(temptingNames.size())]);
        if (exists(name)) return;
        usersFiles_[name] = formatText(R"({{"format": 1, "name": "{}", "variants": ["gold"]}})", fileNameOf(folder));
        write(name, usersFiles_[name]);
        note("scattered " + name);
    }

    void changeSomething() {
        switch (below(4)) {
            case 0: return scatter();
            case 1:
                note("toggled a program");
                return exists("src/shaders/extra.comp") ? remove("src/shaders/extra.comp")
                                                        : write("src/shaders/extra.comp", computeShader());
            default: note(project_->edit());
        }
    }

    /// A build that refuses a user's file names it, and the user then moves it away.
    void buildUntilSuccess(const std::string& command) {
        for (;;) {
            const Ran ran = run(command);
            expectUsersFilesIntact();
            if (ran.status == 0) return;
            const auto isNamed = [&](const auto& file) {
                return (ran.out + ran.err).find(file.first + "', because no build has written it") != std::string::npos;
            };
            const auto named = std::ranges::find_if(usersFiles_, isNamed);
            ASSERT_NE(named, usersFiles_.end()) << ran;
            note("moved away " + named->first);
            remove(named->first);
            usersFiles_.erase(named);
        }
    }

    void expectUsersFilesIntact() const {
        for (const auto& [name, bytes] : usersFiles_) EXPECT_TRUE(exists(name) && read(name) == bytes) << name;
    }

    /// The files in `folder`, less the user's.
    FileBytes withoutUsersFiles(const std::string& folder) const {
        FileBytes files = contents(folder);
        std::erase_if(files, [&](const auto& file) { return usersFiles_.contains(joinPath(folder, file.first)); });
        return files;
    }

    /// The shaders and the build's description, in `fresh/src`.
    void copySources() const {
        remove("fresh");
        for (const auto& [name, bytes] : contents("src")) {
            const std::string suffix = extensionOf(name);
            if (suffix == "vert" || suffix == "frag" || suffix == "comp" || suffix == "glsl" ||
                name == "CMakeLists.txt")
                write("fresh/src/" + name, bytes);
        }
    }

    std::string someOf(std::initializer_list<const char*> options) {
        std::string chosen;
        for (const char* option : options) chosen += below(2) == 0 ? formatText(" {}", option) : "";
        return chosen;
    }

    /// In seconds. A build of these programs takes a few milliseconds.
    std::string momentToKill() { return formatText("0.{:04}", 10 + below(80)); }

    std::optional<RandomProject> project_;
    FileBytes usersFiles_;
    std::string history_;
};

TEST_F(UsersFiles, OutliveTheCommandLine) {
    start(26);
    const auto anyBuild = [&] {
        return "shaderkiln build -q src/shaders -Isrc/near -Isrc/far -o src/shaders --pack src/bin/game.pack" +
               someOf({"--flat", "--embed-c --embed-directory src/gen", "--debug-info=split", "--permute MODE=0,1",
                       "-O", "--module-file 'src/bin/@file@@variant@.spv'"});
    };
    for (int step = 0; step < 60 && !HasFailure(); ++step) {
        changeSomething();
        std::string disturbance;
        switch (below(5)) {
            case 0: disturbance = formatText("timeout -s KILL {} {}", momentToKill(), anyBuild()); break;
            case 1:
                disturbance = anyBuild() + " & ";
                disturbance += anyBuild() + " --prune; wait";
                break;
            case 2: disturbance = "shaderkiln clean src/shaders -o src/shaders"; break;
            case 3: disturbance = "shaderkiln unpack src/bin/game.pack -o src/shaders"; break;
            default: disturbance = anyBuild();
        }
        const std::string command = anyBuild() + " --prune";
        note(disturbance + '\n' + command);
        SCOPED_TRACE(history_);
        run(disturbance);
        expectUsersFilesIntact();
        buildUntilSuccess(command);

        copySources();
        EXPECT_THAT(run("cd fresh && " + command + " --no-cache"), Succeeds());
        FileBytes outputs = withoutUsersFiles("src");
        // It tells of the builds that there have been, and not of the shaders.
        outputs.erase("shaders/.shaderkiln-builds.json");
        EXPECT_EQ(outputs, contents("fresh/src"));
    }
}

class UsersFilesAndCMake : public UsersFiles, public testing::WithParamInterface<const char*> {};
INSTANTIATE_FOR_GENERATORS(UsersFilesAndCMake);

TEST_P(UsersFilesAndCMake, OutliveEveryTarget) {
    generator_ = GetParam();
    start(27);
    write("mortal", "#!/bin/sh\nexec ${KILL_AFTER:+timeout -s KILL $KILL_AFTER} shaderkiln \"$@\"\n");
    run("chmod +x mortal");
    const auto describe = [&] {
        declare(formatText(R"(
            set_shader_defaults(INCLUDE_DIRECTORIES near far OUTPUT_DIRECTORY ${{CMAKE_SOURCE_DIR}}/shaders {})
            add_shader_program(p0 SOURCES shaders/p0.vert shaders/p0.frag)
            add_shader_program(p1 SOURCES shaders/p1.vert shaders/p1.frag)
            add_shader_pack(game PROGRAMS p0 p1 OUTPUT ${{CMAKE_SOURCE_DIR}}/bin/game.pack)
            add_shader_programs(each SOURCES shaders SINGLE OUTPUT_DIRECTORY ${{CMAKE_SOURCE_DIR}}/gen)
            install_shader_program(p0 game DESTINATION one)
            install_shader_program(each DESTINATION each))",
                           someOf({"FLAT_OUTPUT", "DEBUG_INFO split", "PERMUTATIONS MODE=0,1",
                                   "MODULE_FILE ${CMAKE_SOURCE_DIR}/bin/@file@@variant@.spv"})));
        note(read("src/CMakeLists.txt"));
    };
    describe();
    configure("-DSHADERKILN_EXECUTABLE=" + shellWord(path("mortal")));
    const std::string build = cmakeWord() + " --build build";
    for (int step = 0; step < 14 && !HasFailure(); ++step) {
        changeSomething();
        if (below(3) == 0) describe();
        const std::array disturbances = {formatText("KILL_AFTER={} {}", momentToKill(), build),
                                         build + " --target clean", build + " --target shaderkiln_clean",
                                         formatText("shaderkiln build -q src/shaders/p0.vert src/shaders/p0.frag "
                                                    "-Isrc/near -Isrc/far -g -o src/shaders & {}; wait",
                                                    build)};
        const std::string& disturbance = disturbances[below(disturbances.size())];
        note(disturbance);
        SCOPED_TRACE(history_);
        run(disturbance);
        expectUsersFilesIntact();
        buildUntilSuccess(build);
        remove("installed");
        EXPECT_THAT(cmake("--install build --prefix installed"), Succeeds());

        copySources();
        EXPECT_THAT(
            run(formatText(
                "cd fresh && export SHADERKILN_CACHE=off && {0} -S src -B build -G Ninja -DShaderkiln_DIR={1} && "
                "{0} --build build && {0} --install build --prefix installed",
                cmakeWord(), shellWord(BUILD_FOLDER))),
            Succeeds());
        FileBytes outputs = withoutUsersFiles("src");
        outputs.erase("shaders/.shaderkiln-builds.json");
        EXPECT_EQ(outputs, contents("fresh/src"));
        EXPECT_EQ(contents("installed"), contents("fresh/installed"));
    }
}

}  // namespace
}  // namespace shaderkiln::tests
