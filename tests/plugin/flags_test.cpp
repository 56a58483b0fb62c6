#include <cstring>
#include <fstream>
#include <regex>

#include "compiler/base/text.hpp"
#include "plugin/base/system/files.hpp"
#include "plugin/base/text.hpp"

#include "tests/hosts/module_summary.hpp"
#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

constexpr const char* flagCases = SOURCE_FOLDER "/tests/plugin/flags";
constexpr const char* compatPrograms = onWindows ? COMMAND_FOLDER : BUILD_FOLDER "/lib/shaderkiln/compat/bin";

/// Holds a drop-in to what its original did. If SHADERKILN_RECORD names the folder of the originals, their results
/// replace the recorded ones instead.
class OriginalFlags : public Workspace, public testing::WithParamInterface<std::string> {
protected:
    static std::string recordPath() { return formatText("{}/{}.txt", flagCases, GetParam()); }

    static std::string describeFile(const std::string& name, const std::string& bytes) {
        if (!bytes.starts_with("\x03\x02\x23\x07")) return name + '\n';
        std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
        std::memcpy(words.data(), bytes.data(), bytes.size());
        return formatText("{}: {}\n", name, ModuleSummary(words).text());
    }

    std::string outcomeOf(std::string_view command, const std::string& programs) const {
        // The folder itself stays, since on Windows a program that has only just ended may still hold it.
        run(formatText("mkdir -p case && rm -rf case/* && cp -R {}/. case", shellWord(flagCases)));
        const FileBytes before = contents("case");
        const Ran ran = run(formatText("cd case && PATH={}:$PATH && {}", shellWord(programs), command));
        std::string outcome = formatText("status {}\n", ran.status);
        for (const std::string_view line : split(ran.out, '\n')) {
            if (!line.empty()) outcome += formatText("> {}\n", line);
        }
        for (const auto& [name, bytes] : contents("case")) {
            if (!before.contains(name)) outcome += describeFile(name, bytes);
        }
        return outcome;
    }
};

TEST_P(OriginalFlags, GiveTheSameStatusFilesAndInterface) {
    const char* originals = std::getenv("SHADERKILN_RECORD");
    const std::string recorded = readRequiredFile(recordPath());
    size_t start = recorded.find("\n$ ") + 1;
    std::string renewed = recorded.substr(0, start);
    for (size_t end = 0; start < recorded.size(); start = end) {
        end = std::min(recorded.find("\n$ ", start), recorded.size() - 1) + 1;
        const std::string command = recorded.substr(start + 2, recorded.find('\n', start) - start - 2);
        const std::string entry =
            formatText("$ {}\n{}", command, outcomeOf(command, originals ? originals : compatPrograms));
        renewed += entry;
        if (!originals) {
            EXPECT_EQ(entry, recorded.substr(start, end - start));
        }
    }
    if (originals) std::ofstream(recordPath()) << renewed;
}

TEST_P(OriginalFlags, AreAllCompared) {
    // The first three are our own, and glslang lists the last in its help without knowing it.
    std::set<std::string> exempt = {"--disable-pass=", "--optimizer=", "--require-validation", "--set-block-backing"};
    // Of the originals, only glslang has these.
    if (GetParam() == std::string_view("glslc")) exempt.insert({"-gv", "-gvs"});
    const std::string recorded = toLower(readRequiredFile(recordPath()));
    const std::string help = run(formatText("shaderkiln-{} --help", GetParam())).out;
    const std::regex spelling("(?:\n  |, )(-[-\\w]+=?)");
    for (std::sregex_iterator flag(help.begin(), help.end(), spelling), end; flag != end; ++flag) {
        const std::string name = toLower(flag->str(1));
        const bool isCompared =
            recorded.find(' ' + name) != std::string::npos || recorded.find('\'' + name) != std::string::npos;
        EXPECT_TRUE(isCompared || exempt.contains(name)) << flag->str(1);
    }
}

INSTANTIATE_TEST_SUITE_P(DropIns, OriginalFlags, testing::Values("glslang", "glslc"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace shaderkiln::tests
