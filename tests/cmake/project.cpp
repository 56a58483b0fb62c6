#include "tests/cmake/project.hpp"

#include <filesystem>

#include "plugin/base/system/console.hpp"
#include "plugin/base/text.hpp"

namespace shaderkiln::tests {
namespace {

std::string cmakeWord() {
    const std::string chosen = environmentVariable("TEST_CMAKE");
    return shellWord(chosen.empty() ? CMAKE_EXECUTABLE : chosen);
}

Names programsBuiltIn(std::string_view log) {
    constexpr std::string_view announcement = "Building shader program ";
    Names names;
    for (const std::string_view line : split(log, '\n')) {
        const size_t at = line.find(announcement);
        if (at != std::string_view::npos) names.emplace(line.substr(at + announcement.size()));
    }
    return names;
}

}  // namespace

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
    return cmake(formatText("-S {} -B {} -G {} -DShaderkiln_DIR={} {}", shellWord(source_), shellWord(build_),
                            shellWord(generator_), shellWord(BUILD_FOLDER), options));
}

void CMakeProject::configure(const std::string& options) const {
    const Ran ran = tryToConfigure(options);
    EXPECT_THAT(ran, Succeeds());
    EXPECT_THAT(ran.err, Not(HasMatch("Deprecation|\\(dev\\)|\\(author\\)")));
}

Ran CMakeProject::tryToBuild(const std::string& options) const {
    return cmake(formatText("--build {} {}", shellWord(build_), options));
}

Names CMakeProject::rebuild(const std::string& options) {
    const Ran first = tryToBuild(options);
    EXPECT_THAT(first, Succeeds());
    EXPECT_THAT(tryToBuild(options).out, Not(HasMatch("Building|Linking|Generating")));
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
