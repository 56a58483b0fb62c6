#include "tests/fuzz/mutator.hpp"

#include <set>

#include "tests/compiler/harness.hpp"
#include "tests/fuzz/tokens.hpp"

namespace shaderkiln::fuzz {
namespace {

using testing::ElementsAre;

std::vector<std::string> textsOf(const Pieces& pieces, const std::vector<Stretch>& stretches) {
    std::vector<std::string> texts;
    for (const Stretch stretch : stretches) texts.push_back(join(pieces, stretch));
    return texts;
}

TEST(Mutator, FindsStatementsAndOperands) {
    const Pieces pieces = split("#define F(x) x // note\nvoid main() { int a = b[1].c; }");
    EXPECT_THAT(textsOf(pieces, statementsIn(pieces)),
                ElementsAre("#define F(x) x\n", "void main ( ) { int a = b [ 1 ] . c ;\n}", "int a = b [ 1 ] . c ;\n"));
    EXPECT_THAT(textsOf(pieces, operandsIn(pieces)), ElementsAre("b [ 1 ] . c", "1"));
}

TEST(Mutator, MakesManyShadersThatStillCompile) {
    const std::string shader =
        "#version 450\nlayout(location = 0) in vec4 color; layout(location = 0) out vec4 result;\n"
        "void main() { float gain = color.x * 2.0; if (gain > 1.0) gain = sqrt(gain); result = color * gain + 0.5; }";
    constexpr uint32_t attempts = 500;
    std::set<std::string> accepted;
    for (uint32_t seed = 0; seed < attempts; ++seed) {
        const std::string mutant = mutate(shader, seed);
        if (!tests::treeOf({"a.frag", mutant, Stage::Fragment}, {}).empty()) accepted.insert(mutant);
    }
    EXPECT_GT(accepted.size(), attempts / 10);
}

TEST(Mutator, BringsTheDonorsExtensions) {
    const std::string donor = "#version 460\n#extension GL_EXT_null_initializer : require\nvec2 zero = {};";
    EXPECT_THAT(crossOver("#version 450\nvoid main() {}", donor, 1), testing::HasSubstr("#extension GL_EXT_null"));
}

TEST(Mutator, TakesWhatIsNoShader) {
    for (const std::string_view text : {"", "}", "/*", "#", "(((", "a .", "\"\xFF"}) {
        for (uint32_t seed = 0; seed < 50; ++seed) {
            EXPECT_EQ(mutate(text, seed), mutate(text, seed));
            EXPECT_EQ(crossOver(text, text, seed), crossOver(text, text, seed));
        }
    }
}

}  // namespace
}  // namespace shaderkiln::fuzz
