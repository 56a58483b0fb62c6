// Runs the shaders in cases/, as they are generated and as they are optimized. docs/testing.md describes their format.

#include <bit>
#include <cstring>

#include "plugin/base/system/files.hpp"
#include "tests/compiler/case_file.hpp"
#include "tests/execution/dispatch.hpp"

namespace shaderkiln::tests {
namespace {

constexpr std::string_view caseFolder = SOURCE_FOLDER "/tests/execution/cases";

/// As in put.glsl.
struct Result {
    enum class Kind : uint32_t { Signed, Unsigned, Float, Double };

    Kind kind;
    uint32_t low;
    uint32_t high;
};

constexpr uint32_t resultsBinding = 0;
constexpr size_t mostResults = 256;

std::vector<Result> resultsIn(const Bytes& buffer) {
    uint32_t count = 0;
    std::memcpy(&count, buffer.data(), sizeof(count));
    std::vector<Result> results(std::min<size_t>(count, mostResults));
    std::copy_n(&buffer[sizeof(count)], results.size() * sizeof(Result), reinterpret_cast<uint8_t*>(results.data()));
    return results;
}

template <typename Real>
void expectReal(Real actual, const std::string& text) {
    if (text.starts_with('~')) {
        EXPECT_NEAR(actual, std::stod(text.substr(1)), 1e-3);
    } else {
        // As text, so that the sign of a zero counts.
        EXPECT_EQ(formatText("{}", actual), formatText("{}", static_cast<Real>(std::stod(text))));
    }
}

void expectResult(const Result& result, const std::string& text) {
    const uint64_t bits = uint64_t{result.high} << 32U | result.low;
    switch (result.kind) {
        case Result::Kind::Signed: EXPECT_EQ(static_cast<int64_t>(bits), std::stoll(text, nullptr, 0)); break;
        case Result::Kind::Unsigned: EXPECT_EQ(bits, std::stoull(text, nullptr, 0)); break;
        case Result::Kind::Float: expectReal(std::bit_cast<float>(result.low), text); break;
        case Result::Kind::Double: expectReal(std::bit_cast<double>(bits), text); break;
    }
}

void expectOutcome(const std::map<uint32_t, Bytes>& contents, const Script& script) {
    const std::vector<Result> results = resultsIn(contents.at(resultsBinding));
    EXPECT_EQ(results.size(), script.values.size());
    for (size_t index = 0; index < std::min(results.size(), script.values.size()); ++index) {
        SCOPED_TRACE(script.values[index].line);
        expectResult(results[index], script.values[index].text);
    }
    for (const auto& [binding, bytes] : script.finalContents) {
        EXPECT_THAT(contents.at(binding), testing::ElementsAreArray(bytes)) << "at binding " << binding;
    }
}

void execute(const Device& device, Case current) {
    SCOPED_TRACE(current.title);
    const Source& source = current.sources.at(0);
    Script script = readScript(source.text);
    ASSERT_FALSE(script.values.empty() && script.finalContents.empty()) << "the case expects nothing";
    script.resources[resultsBinding].contents.bytes.resize(sizeof(uint32_t) + mostResults * sizeof(Result));
    current.headers["put.glsl"] = readRequiredFile(SOURCE_FOLDER "/tests/execution/put.glsl");

    for (const Optimization level : {Optimization::None, Optimization::Performance}) {
        SCOPED_TRACE(level == Optimization::None ? "plain" : "optimized");
        current.options.optimizer.level = level;
        current.options.debugInfo.stripNames = level != Optimization::None;
        const Module module = moduleOf(source, current.options, current.headers);
        ASSERT_FALSE(module.empty());
        expectOutcome(dispatch(device, module, script), script);
    }
}

class Shaders : public testing::TestWithParam<std::string> {};

TEST_P(Shaders, ComputeWhatTheyExpect) {
    const Device device;
    const std::vector<Case> cases = readCases(caseFolder, GetParam());
    ASSERT_FALSE(cases.empty());
    for (const Case& current : cases) execute(device, current);
}

INSTANTIATE_TEST_SUITE_P(Execution, Shaders, testing::ValuesIn(topicsIn(caseFolder)),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace shaderkiln::tests
