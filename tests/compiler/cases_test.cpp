// Runs the files in cases/. docs/testing.md describes their format.

#include <set>
#include <sstream>

#include "compiler/compat/spirv_listing.hpp"
#include "compiler/lang/tables.hpp"
#include "compiler/opt/optimizer.hpp"
#include "tests/compiler/case_file.hpp"

namespace shaderkiln::tests {
namespace {

using testing::Contains;
using testing::Not;

constexpr std::string_view folder = SOURCE_FOLDER "/tests/compiler/cases";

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
    for (const std::string& pattern : current.present) all.emplace_back(Contains(HasMatch(pattern)));
    for (const std::string& pattern : current.absent) all.emplace_back(Not(Contains(HasMatch(pattern))));
    for (const auto& [count, pattern] : current.counted) all.emplace_back(Contains(HasMatch(pattern)).Times(count));
    return testing::AllOfArray(all);
}

void expectRefusalWithout(const Case& current, const std::string& line) {
    std::vector<Source> sources = current.sources;
    for (Source& source : sources) {
        if (const size_t at = source.text.find(line); at != std::string::npos) source.text.erase(at, line.size());
    }
    CompileOptions pedantic = current.options;
    pedantic.lapses = LapsePolicy::Refuse;
    EXPECT_FALSE(compile(sources, pedantic, current.headers).accepted) << "without " << line;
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
        next = std::find_if(next, lines.end(), testing::Matches(HasMatch(pattern)));
        ASSERT_NE(next, lines.end()) << "no later line matches " << pattern << '\n' << output;
    }

    for (const std::string& line : current.neededLines) expectRefusalWithout(current, line);
    for (const Pass pass : current.passes) {
        CompileOptions without = current.options;
        without.optimizer.disabledPasses.add(pass);
        EXPECT_THAT(linesOf(outputOf(compile(current.sources, without, current.headers))), Not(patternsOf(current)))
            << "without the pass " << nameOf(pass);
    }
}

class Cases : public testing::TestWithParam<std::string> {};

TEST_P(Cases, GiveWhatTheyExpect) {
    const std::vector<Case> cases = readCases(folder, GetParam());
    ASSERT_FALSE(cases.empty());
    for (const Case& current : cases) check(current);
}

INSTANTIATE_TEST_SUITE_P(Language, Cases, testing::ValuesIn(topicsIn(folder)),
                         [](const auto& info) { return info.param; });

/// What the comments mark, and what follows `#extension`, in all the cases.
std::set<std::string> markersAndExtensions() {
    std::set<std::string> found;
    for (const std::string& topic : topicsIn(folder)) {
        for (const Case& current : readCases(folder, topic)) {
            for (const std::string& finding : current.findings) found.insert(finding.substr(finding.rfind('(')));
            for (const Source& source : current.sources) {
                std::istringstream words(source.text);
                for (std::string word; words >> word;) {
                    if (word == "#extension" && words >> word) found.insert(word);
                }
            }
        }
    }
    return found;
}

TEST(AllCases, ShowEveryDiagnostic) {
    const std::set<std::string> found = markersAndExtensions();
    for (uint8_t id = 0; !nameOf(static_cast<Diag>(id)).empty(); ++id) {
        const std::string_view name = nameOf(static_cast<Diag>(id));
        EXPECT_TRUE(found.contains(formatText("({})", name))) << "no case expects " << name;
    }
}

TEST(AllCases, NameEveryExtension) {
    const std::set<std::string> found = markersAndExtensions();
    for (const lang::ExtensionInfo& extension : lang::table<lang::ExtensionInfo>()) {
        const std::string name(extension.name.view());
        EXPECT_TRUE(found.contains(name)) << "no case has '#extension " << name << " : require'";
    }
}

}  // namespace
}  // namespace shaderkiln::tests
