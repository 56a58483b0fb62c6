// Each stated limit holds exactly: the last size within it compiles, and the next is refused with a location.

#include <functional>

#include "compiler/base/input_limits.hpp"
#include "tests/compiler/harness.hpp"

namespace shaderkiln::tests {
namespace {

using TextOfSize = std::function<std::string(size_t)>;

/// `count` items, each with its number for `{0}`.
std::string numbered(size_t count, std::string_view item, std::string_view separator = "") {
    std::string text;
    for (size_t number = 0; number < count; ++number)
        appendItem(text, fmt::format(fmt::runtime(item), number), separator);
    return text;
}

Compiled compileGlobals(const std::string& text) {
    return compile({{"a.comp", "#version 450\n" + text, Stage::Compute}});
}

void expectRefusal(const std::string& text, std::string_view name) {
    const Compiled result = compileGlobals(text);
    ASSERT_FALSE(result.findings.empty());
    EXPECT_THAT(result.findings.back(), HasMatch(formatText(":[1-9][0-9]*: error.{}.", name)));
}

void expectLimit(size_t most, std::string_view name, const TextOfSize& textOfSize) {
    const Compiled within = compileGlobals(textOfSize(most));
    EXPECT_TRUE(within.accepted) << within.messages;
    expectRefusal(textOfSize(most + 1), name);
}

const std::string emptyMain = "\nvoid main() {}\n";

TEST(Limits, CharactersOfAToken) {
    expectLimit(input_limits::tokenLength, "input-limit",
                [](size_t size) { return "int " + std::string(size, 'a') + ";" + emptyMain; });
}

TEST(Limits, CharactersOfAStringThatAMacroMakes) {
    expectRefusal(
        "#define QUOTE(x) #x\nQUOTE(" + numbered(input_limits::stringLength / 100, std::string(100, 'a'), " ") + ")",
        "input-limit");
}

TEST(Limits, ParametersOfAMacro) {
    expectLimit(input_limits::macroParameters, "input-limit",
                [](size_t size) { return "#define M(" + numbered(size, "p{0}", ",") + ")" + emptyMain; });
}

TEST(Limits, BytesOfSource) {
    constexpr size_t megabyte = size_t{1} << 20U;
    const Headers headers = {{"big.h", "/*" + std::string(megabyte, ' ') + "*/"}};
    const std::string text = "#version 450\n" + numbered(input_limits::sourceBytes / megabyte, "#include \"big.h\"\n");
    EXPECT_THAT(compile({{"a.comp", text, Stage::Compute}}, {}, headers).findings,
                testing::ElementsAre("big.h:1: error(input-limit)"));
}

TEST(Limits, DimensionsOfAType) {
    expectRefusal("int a" + numbered(input_limits::nesting + 1, "[1]") + ";" + emptyMain, "input-limit");
}

TEST(Limits, ComponentsOfALongVector) {
    const auto findingsFor = [](int64_t size) {
        return compileGlobals(formatText("#extension GL_EXT_long_vector : require\nvoid f(vector<float, {}> v) {{}}{}",
                                         size, emptyMain))
            .findings;
    };
    EXPECT_THAT(findingsFor(input_limits::vectorLength), testing::IsEmpty());
    EXPECT_THAT(findingsFor(input_limits::vectorLength + 1), testing::ElementsAre("a.comp:3: error(invalid-type)"));
}

TEST(Limits, Errors) {
    const auto findingsFor = [](size_t count) { return compileGlobals(numbered(count, "void v{0};\n")).findings; };
    EXPECT_THAT(findingsFor(input_limits::errors), testing::Each(testing::EndsWith("error(invalid-type)")));
    const std::vector<std::string> stopped = findingsFor(2 * input_limits::errors);
    ASSERT_EQ(stopped.size(), input_limits::errors + 1);
    EXPECT_THAT(stopped.back(), testing::EndsWith("error(input-limit)"));
}

TEST(Limits, ParametersOfAFunction) {
    expectLimit(255, "spirv-limit", [](size_t size) {
        return "void f(" + numbered(size, "int p{0}", ",") + ") {}\nvoid main() { f(" + numbered(size, "{0}", ",") +
               "); }";
    });
}

TEST(Limits, LabelsOfASwitch) {
    expectRefusal("void main() { switch (gl_LocalInvocationIndex) {" + numbered(16384, "case {0}u:") + "break; } }",
                  "spirv-limit");
}

TEST(Limits, GlobalVariables) {
    constexpr size_t count = 65536;
    expectRefusal(numbered(count, "int g{0};\n") + "void main() {" + numbered(count, "g{0} = 1;") + "}", "spirv-limit");
}

}  // namespace
}  // namespace shaderkiln::tests
