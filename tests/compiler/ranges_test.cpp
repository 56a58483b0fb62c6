// What an editor needs of the tree: where each construct starts and ends, and which name a constant came from.

#include "compiler/parse/parser.hpp"

#include "tests/compiler/harness.hpp"

namespace shaderkiln::tests {
namespace {

class NoFiles final : public FileSystem {
public:
    FileContent read(const std::string& /*path*/) override { return {}; }
};

class Ranges : public testing::Test {
protected:
    /// The first statement of `main`, which stands alone on its line.
    const Stmt& parse(std::string_view statement) {
        Preprocessor preprocessor(workspace_, includes_, unit_.dialect, Preprocessor::Purpose::Compile);
        preprocessor.start(
            "a.comp", formatText("#version 450\nconst int two = 2; int n; ivec2 v; void main() {{\n{}\n}}", statement),
            Stage::Compute, {});
        Checker checker(workspace_, unit_);
        Parser parser(preprocessor, checker);
        parser.readFirstToken();
        parser.parseUnit();
        EXPECT_EQ(workspace_.diagnostics.errorCount(), 0U);
        return *std::get<Function*>(unit_.items.back())->body->statements[0];
    }

    /// From the first token to the first character of the last.
    std::string_view textOf(SourceRange range) const {
        const Position first = workspace_.sources.position(range.first);
        return first.lineText.substr(static_cast<size_t>(first.column - 1), range.last.offset - range.first.offset + 1);
    }

    std::vector<std::string_view> expressionsIn(std::string_view statement) {
        std::vector<std::string_view> texts;
        forEachExprIn(parse(statement), [&](const Expr& expr) { texts.push_back(textOf(expr.range)); });
        return texts;
    }

private:
    NoFiles files_;
    Workspace workspace_{CompileOptions()};
    IncludeSearch includes_{files_, workspace_.options};
    Shader unit_;
};

TEST_F(Ranges, AnExpressionSpansItsTokens) {
    EXPECT_THAT(expressionsIn("n = max(v.x, -v[1]) * 3;"),
                testing::IsSupersetOf({"n = max(v.x, -v[1]) * 3", "max(v.x, -v[1]) * 3", "max(v.x, -v[1])", "v.x",
                                       "-v[1]", "v[1]", "3"}));
}

TEST_F(Ranges, AFoldedExpressionSpansAllOfItsParts) {
    EXPECT_THAT(expressionsIn("n = 1 + two * 3;"), testing::Contains("1 + two * 3"));
}

TEST_F(Ranges, AStatementSpansItsTokens) {
    constexpr std::string_view statement = "if (n > 0) n = 1; else { n = 2; }";
    EXPECT_EQ(textOf(parse(statement).range), statement);
}

TEST_F(Ranges, AConstantKeepsItsName) {
    std::vector<std::string_view> names;
    forEachExprIn(parse("n += two;"), [&](const Expr& expr) {
        if (expr.isConstant() && expr.namedVariable()) names.push_back(expr.namedVariable()->name.text());
    });
    EXPECT_THAT(names, testing::ElementsAre("two"));
}

}  // namespace
}  // namespace shaderkiln::tests
