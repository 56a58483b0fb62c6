#include "tests/cmake/project.hpp"

#include <filesystem>

#include "plugin/base/system/console.hpp"
#include "plugin/base/text.hpp"

namespace shaderkiln::tests {
namespace {

Names programsBuiltIn(std::string_view log) {
    Names names;
    for (const std::string_view line : split(log, '\n')) {
        if (!line.starts_with("Built ") || line.find(" shader program") == std::string_view::npos) continue;
        for (const std::string_view name : split(line.substr(line.find(':') + 1), ',')) names.emplace(name.substr(1));
    }
    return names;
}

}  // namespace

std::string CMakeProject::cmakeWord() {
    const std::string chosen = environmentVariable("TEST_CMAKE");
    return shellWord(chosen.empty() ? CMAKE_EXECUTABLE : chosen);
}

void CMakeProject::declare(std::string_view body, std::string_view languages) const {
    write(source_ + "/CMakeLists.txt",
          formatText("cmake_minimum_required(VERSION 3.22)\nproject(User {})\nfind_package(Shaderkiln REQUIRED)\n{}\n",
                     languages, body));
}

void CMakeProject::copySample(std::string_view name) const {
    std::filesystem::copy(formatText("{}/samples/{}", SOURCE_FOLDER, name), path(source_),
                          std::filesystem::copy_options::recursive);
}

Ran CMakeProject::cmake(const std::string& arguments) const {
    return run(formatText("CXX={} {} {}", shellWord(CXX_EXECUTABLE), cmakeWord(), arguments));
}

Ran CMakeProject::tryToConfigure(const std::string& options) const {
    return cmake(formatText("-S {} -B {} -G {} --no-warn-unused-cli -DShaderkiln_DIR={} {}", shellWord(source_),
                            shellWord(build_), shellWord(generator_), shellWord(BUILD_FOLDER), options));
}

void CMakeProject::configure(const std::string& options) const {
    const Ran ran = tryToConfigure(options);
    EXPECT_THAT(ran, Succeeds());
    EXPECT_THAT(ran.err, Not(HasMatch("Warning|Deprecation|\\(dev\\)|\\(author\\)")));
}

Ran CMakeProject::tryToBuild(const std::string& options) const {
    return cmake(formatText("--build {} {}", shellWord(build_), options));
}

Names CMakeProject::rebuild(const std::string& options) {
    const Ran first = tryToBuild(options);
    EXPECT_THAT(first, Succeeds());
    EXPECT_THAT(tryToBuild(options).out, Not(HasMatch("Building|Confirming|Checking shader|Linking|Generating")));
    log_ = first.out;
    return programsBuiltIn(log_);
}

FileBytes CMakeProject::cleanOutputs() const {
    remove("clean");
    EXPECT_THAT(
        run(formatText(
            "export SHADERKILN_CACHE=off; {0} -S {1} -B clean -G Ninja -DShaderkiln_DIR={2} && {0} --build clean",
            cmakeWord(), shellWord(source_), shellWord(BUILD_FOLDER))),
        Succeeds());
    return contents("clean/shaders");
}

}  // namespace shaderkiln::tests
