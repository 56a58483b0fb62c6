// Runs the files in cases/. docs/compiler.md describes their format.

#include <filesystem>
#include <sstream>

#include "compiler/dump/spirv_listing.hpp"
#include "compiler/opt/optimizer.hpp"
#include "plugin/system/files.hpp"
#include "tests/compiler/harness.hpp"

namespace shaderkiln::tests {
namespace {

using testing::Contains;
using testing::ContainsRegex;
using testing::Not;

constexpr std::string_view folder = SOURCE_FOLDER "/tests/compiler/cases";

struct Case {
    std::string title;
    CompileOptions options;
    std::vector<Source> sources;
    Headers headers;
    std::vector<std::string> findings;
    std::vector<std::string> present;
    std::vector<std::string> absent;
    std::vector<std::string> ordered;
    std::vector<std::pair<int, std::string>> counted;
    /// Without each of these, the expectations must fail.
    std::vector<Pass> passes;
};

void applyOption(CompileOptions& options, const std::string& word) {
    if (word.starts_with("vulkan1.")) {
        options.target = Target::forVulkan(static_cast<uint8_t>(word.back() - '0'));
    } else if (word == "opengl" || word == "glsl") {
        options.target = {word == "glsl" ? Api::Glsl : Api::OpenGl};
    } else if (word == "-g") {
        options.debugInfo = {.lines = true, .nonSemantic = true, .nonSemanticSource = true};
    } else if (word == "-O" || word == "-Os") {
        options.optimizer.level = word == "-O" ? Optimization::Performance : Optimization::Size;
    } else if (word == "preserve-bindings") {
        options.optimizer.preserveBindings = true;
    } else if (word == "auto-map") {
        options.autoMapBindings = options.autoMapLocations = true;
    } else if (word == "pedantic" || word == "drop-in") {
        options.lapses = word == "pedantic" ? LapsePolicy::Refuse : LapsePolicy::Ignore;
    } else if (word == "-Werror") {
        options.warnings = WarningPolicy::AsErrors;
    } else if (word == "invert-y") {
        options.invertY = true;
    } else if (word == "nan-clamp") {
        options.nanClamp = true;
    } else if (word == "inductive-loops") {
        EXPECT_EQ(options.limits.parse("nonInductiveForLoops 0 whileLoops 0"), std::nullopt);
    } else {
        ADD_FAILURE() << "unknown option " << word;
    }
}

/// Reads "FILE OPTION...", and returns the file's name and where its text goes.
std::pair<std::string, std::string*> openFile(Case& current, const std::string& heading) {
    std::istringstream words(heading);
    std::string name;
    words >> name;
    for (std::string word; words >> word;) applyOption(current.options, word);
    const std::optional<Stage> stage = stageNamed(name.substr(name.rfind('.') + 1));
    return {name, stage ? &current.sources.emplace_back(Source{name, "", stage}).text : &current.headers[name]};
}

void readExpectations(Case& current, const std::string& line, const std::string& place) {
    if (line.starts_with("// has: ")) current.present.push_back(line.substr(8));
    if (line.starts_with("// lacks: ")) current.absent.push_back(line.substr(10));
    if (line.starts_with("// in order: ")) current.ordered.push_back(line.substr(13));
    if (line.starts_with("// count: "))
        current.counted.emplace_back(std::stoi(line.substr(10)), line.substr(line.find(' ', 10) + 1));
    if (line.starts_with("// needs: ")) current.passes.push_back(passNamed(line.substr(10)).value());
    std::istringstream comment(line.substr(std::min(line.rfind("//"), line.size())));
    for (std::string word; comment >> word;) {
        if (word.starts_with("error(") || word.starts_with("warning(")) current.findings.push_back(place + word);
    }
}

std::vector<Case> readCases(const std::string& topic) {
    std::vector<Case> cases;
    std::pair<std::string, std::string*> file;
    int number = 0;
    std::istringstream lines(readRequiredFile(formatText("{}/{}.txt", folder, topic)));
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("=== ")) {
            cases.push_back({.title = line.substr(4)});
        } else if (line.starts_with("--- ")) {
            file = openFile(cases.back(), line.substr(4));
            number = 0;
        } else {
            *file.second += line + '\n';
            readExpectations(cases.back(), line, formatText("{}:{}: ", file.first, ++number));
        }
    }
    return cases;
}

/// With single spaces between the words.
std::vector<std::string> linesOf(const std::string& text) {
    std::vector<std::string> squeezed;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line);
        squeezed.emplace_back();
        for (std::string word; words >> word;) appendItem(squeezed.back(), word, " ");
    }
    return squeezed;
}

std::string outputOf(const Compiled& result) {
    std::string output = result.messages + result.trees;
    for (const Module& module : result.modules) output += listSpirv(module);
    return output;
}

testing::Matcher<const std::vector<std::string>&> patternsOf(const Case& current) {
    std::vector<testing::Matcher<const std::vector<std::string>&>> all;
    for (const std::string& pattern : current.present) all.emplace_back(Contains(ContainsRegex(pattern)));
    for (const std::string& pattern : current.absent) all.emplace_back(Not(Contains(ContainsRegex(pattern))));
    for (const auto& [count, pattern] : current.counted)
        all.emplace_back(Contains(ContainsRegex(pattern)).Times(count));
    return testing::AllOfArray(all);
}

void check(const Case& current) {
    SCOPED_TRACE(current.title);
    const Compiled result = compile(current.sources, current.options, current.headers);
    EXPECT_THAT(result.findings, testing::UnorderedElementsAreArray(current.findings)) << result.messages;
    const std::string output = outputOf(result);
    const std::vector<std::string> lines = linesOf(output);
    EXPECT_THAT(lines, patternsOf(current)) << output;
    auto next = lines.begin();
    for (const std::string& pattern : current.ordered) {
        next = std::find_if(next, lines.end(), testing::Matches(ContainsRegex(pattern)));
        ASSERT_NE(next, lines.end()) << "no later line matches " << pattern << '\n' << output;
    }

    for (const Pass pass : current.passes) {
        CompileOptions without = current.options;
        without.optimizer.disabledPasses.add(pass);
        EXPECT_THAT(linesOf(outputOf(compile(current.sources, without, current.headers))), Not(patternsOf(current)))
            << "without the pass " << nameOf(pass);
    }
}

std::vector<std::string> topics() {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) names.push_back(entry.path().stem().string());
    return names;
}

class Cases : public testing::TestWithParam<std::string> {};

TEST_P(Cases, GiveWhatTheyExpect) {
    const std::vector<Case> cases = readCases(GetParam());
    ASSERT_FALSE(cases.empty());
    for (const Case& current : cases) check(current);
}

INSTANTIATE_TEST_SUITE_P(Language, Cases, testing::ValuesIn(topics()), [](const auto& info) { return info.param; });

}  // namespace
}  // namespace shaderkiln::tests
