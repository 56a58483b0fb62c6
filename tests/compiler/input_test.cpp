// Sources as people save them, and big or runaway ones.

#include <functional>
#include <future>

#include "tests/compiler/harness.hpp"

namespace shaderkiln::tests {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

Source fragment(std::string text) {
    return {"a.frag", std::move(text), Stage::Fragment};
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

const std::string cleanSource =
    "#version 450\n#include \"lib/a.h\"\nlayout(location = 0) out float o;\n// note\n"
    "void main() { o = TWICE(__LINE__); }\n";
const std::string cleanHeader = "#pragma once\n/* note */\n#define TWICE(x) \\\n  (2 * x)\n";

TEST(SavedFiles, GiveTheCleanFilesModule) {
    const std::map<std::string, std::function<std::string(const std::string&)>> savers = {
        {"BOM", [](const std::string& text) { return "\xEF\xBB\xBF" + text; }},
        {"CRLF", [](const std::string& text) { return replaced(text, "\n", "\r\n"); }},
        {"lone CR", [](const std::string& text) { return replaced(text, "\n", "\r"); }},
        {"no final newline", [](const std::string& text) { return text.substr(0, text.size() - 1); }},
        {"Latin-1 in a comment", [](const std::string& text) { return replaced(text, "note", "caf\xE9 \xFF"); }},
        {"backslashes", [](const std::string& text) { return replaced(text, "lib/", "lib\\"); }},
    };
    const Module clean = moduleOf(fragment(cleanSource), {}, {{"lib/a.h", cleanHeader}});
    for (const auto& [name, save] : savers) {
        EXPECT_EQ(moduleOf(fragment(save(cleanSource)), {}, {{"lib/a.h", save(cleanHeader)}}), clean) << name;
    }
}

TEST(SavedFiles, AreRefusedWithTheCause) {
    std::string wide = "\xFF\xFE";
    for (const char character : cleanHeader) wide += {character, '\0'};
    EXPECT_THAT(compile({fragment(wide)}).messages, AllOf(HasSubstr("a.frag:1:1"), HasSubstr("UTF-16")));
    EXPECT_THAT(compile({fragment(cleanSource)}, {}, {{"lib/a.h", wide}}).messages,
                AllOf(HasSubstr("lib/a.h:1:1"), HasSubstr("UTF-16")));

    const auto messagesFor = [](const std::string& text) { return compile({fragment(text)}).messages; };
    EXPECT_THAT(messagesFor("#version 450\nvoid\xC2\xA0main() {}"), HasMatch("a.frag:2:5: .*U\\+00A0"));
    EXPECT_THAT(messagesFor("#version\xC2\xA0"
                            "450\nvoid main() {}"),
                HasMatch("a.frag:1:9: .*U\\+00A0"));
    EXPECT_THAT(messagesFor("#version 450\n#extension\xC2\xA0GL_EXT_multiview : enable\nvoid main() {}"),
                HasSubstr("U+00A0"));
    EXPECT_THAT(messagesFor("#version 450\nvoid\xA0main() {}"), HasSubstr("0xA0"));
}

TEST(SavedFiles, WithNulBytesGiveValidStrings) {
    const std::string source = replaced(
        "#version 450\n#extension GL_GOOGLE_cpp_style_line_directive : require\n"
        "#line 7 \"before@ and well after\"\nvoid main() {} // @ and more\n",
        "@", std::string(1, '\0'));
    CompileOptions options;
    options.debugInfo = {.lines = true, .nonSemantic = true, .nonSemanticSource = true};
    // The harness validates it.
    EXPECT_THAT(moduleOf(fragment(source), options), testing::Not(testing::IsEmpty()));
}

TEST(UnreachedCode, LeavesNoTrace) {
    const std::string start = "#version 450\nlayout(location = 0) out float o;\n";
    const std::string unreached =
        "struct S { dvec3 d; }; const int table[] = {7, 8}; S global;\n"
        "float unused(S s) { return float(s.d.x) + table[1] + gl_FragCoord.x; }\n";
    EXPECT_EQ(moduleOf(fragment(start + unreached + "void main() { o = 1.0; return; o = 5.0; }")),
              moduleOf(fragment(start + "void main() { o = 1.0; }")));
}

/// `pattern` for each number from 1 to `count`, which `@` stands for; `` ` `` is the one before.
std::string repeat(int count, const std::string& pattern) {
    std::string text;
    for (int number = 1; number <= count; ++number) {
        text += replaced(replaced(pattern, "@", std::to_string(number)), "`", std::to_string(number - 1));
    }
    return text;
}

/// On a thread of its own, as in a parallel build.
Compiled compileBig(const std::string& globals, const std::string& body, const Headers& headers = {}) {
    const std::string text = formatText(
        "#version 450\nlayout(location = 0) in float x; layout(location = 0) out float o;\n{}\nvoid main() {{ {} }}\n",
        globals, body);
    return std::async(std::launch::async, [&] { return compile({fragment(text)}, {}, headers); }).get();
}

MATCHER(Compiles, "") {
    *result_listener << arg.messages;
    return arg.accepted;
}

MATCHER_P(IsRefusedAs, name, "") {
    return ExplainMatchResult(ElementsAre(HasMatch(formatText(":[1-9][0-9]*: error.{}.", name))), arg.findings,
                              result_listener);
}

TEST(BigInput, LongChainsCompile) {
    EXPECT_THAT(compileBig("", "o = x" + repeat(20000, " + x") + ";"), Compiles());
    EXPECT_THAT(compileBig("", "precise float p = x" + repeat(20000, " * x") + "; o = p;"), Compiles());
    EXPECT_THAT(compileBig("", repeat(500, "if (x < @.0) o = @.0; else ") + "o = 0.0;"), Compiles());
    EXPECT_THAT(compileBig("", "for (;;) {" + repeat(1100, "if (x < @.0) break; else ") + "return; }"), Compiles());
    const std::string size = "[k" + repeat(200000, " | k") + "]";
    EXPECT_THAT(compileBig("layout(constant_id = 0) const int k = 1; float a" + size + ", b" + size +
                               ";\n"
                               "void unused() { a = b; }",
                           ""),
                Compiles());
}

TEST(BigInput, ManyFunctionsCompile) {
    const std::string functions = repeat(20000, "float f@(float v) { return v + @.0; }\n");
    EXPECT_THAT(compileBig(functions, "o = x;" + repeat(20000, "o = f@(o);")), Compiles());
    // A chain of calls is walked even where nothing reaches it.
    EXPECT_THAT(compileBig("void g0() {}" + repeat(20000, "void g@() { g`(); }\n"), ""), Compiles());
}

TEST(RunawayInput, IncludesAreRefused) {
    EXPECT_THAT(compileBig("#include \"a.h\"", "", {{"a.h", "#include \"b.h\""}, {"b.h", "#include \"a.h\""}}),
                IsRefusedAs("input-limit"));
    Headers doubling = {{"0.h", ""}};
    for (int level = 1; level <= 40; ++level) {
        doubling[formatText("{}.h", level)] = repeat(2, formatText("#include \"{}.h\"\n", level - 1));
    }
    EXPECT_THAT(compileBig("#include \"40.h\"", "", doubling), IsRefusedAs("input-limit"));
}

TEST(RunawayInput, DoublingMacrosAreRefused) {
    EXPECT_THAT(compileBig("#define M0 x\n" + repeat(40, "#define M@ M` + M`\n"), "o = M40;"),
                IsRefusedAs("input-limit"));
    EXPECT_THAT(compileBig("#define TWO(a) a + a", "o = " + repeat(40, "TWO(") + "x" + repeat(40, ")") + ";"),
                IsRefusedAs("input-limit"));
    EXPECT_THAT(compileBig("#define TEN(a) a a a a a a a a a a\n#define WIDE(a)" + repeat(10000, " a"),
                           "WIDE(TEN(TEN(TEN(TEN(TEN(;))))))"),
                IsRefusedAs("input-limit"));
}

TEST(RunawayInput, AHugeTreeIsCutOff) {
    const std::string tree =
        treeOf(fragment("#version 450\nvoid main() { float x; x" + repeat(20000, " + x") + "; }"), {});
    EXPECT_LT(tree.size(), size_t{65} << 20U);
    EXPECT_TRUE(tree.ends_with("The tree is cut off here, at its limit of 64 MB.\n"));
}

TEST(RunawayInput, DeepNestingIsRefused) {
    const auto nested = [](const std::string& open, const std::string& inner, const std::string& close) {
        return repeat(100000, open) + inner + repeat(100000, close);
    };
    for (const std::string& body :
         {"o = " + nested("(", "x", ")") + ";", nested("{", "", "}"), "o = " + nested("- ", "x", "") + ";",
          "o = " + nested("sin(", "x", ")") + ";", nested("o = ", "x;", ""), "o = " + nested("", "x", ".x") + ";",
          nested("if (x > 0.0) ", ";", ""), nested("for (;;) ", ";", ""), "o = " + nested("x > 0.0 ? x : ", "x;", ""),
          "float a" + nested("[1]", ";", ""), "float a[] = " + nested("{", "x", "}") + ";",
          "\n#if " + nested("(", "1", ")") + "\n#endif\n"}) {
        EXPECT_THAT(compileBig("", body), IsRefusedAs("input-limit")) << body.substr(0, 40);
    }
}

TEST(RunawayInput, DoublingTypesAndConstantsAreRefused) {
    EXPECT_THAT(compileBig("struct S0 { float a; };" + repeat(40, "struct S@ { S` a, b; };"), ""),
                IsRefusedAs("input-limit"));
    EXPECT_THAT(compileBig("const float row[] = {" + repeat(4000, "@.0,") + "};" +
                               repeat(100, "const float t@[][] = {" + repeat(1000, "row,") + "};"),
                           ""),
                IsRefusedAs("input-limit"));
}

TEST(RunawayInput, WhatSpirvCannotHoldIsRefused) {
    EXPECT_THAT(compileBig("const float table[] = {" + repeat(70000, "@.0,") + "};", "o = table[int(x)];"),
                IsRefusedAs("spirv-limit"));
    EXPECT_THAT(compileBig("layout(binding = 0) buffer B { vec4 a[1 << 28]; float b; };", "o = b;"),
                IsRefusedAs("resource-limit"));
    EXPECT_THAT(compileBig("struct S {" + repeat(17000, "float m@;") + "} s;", "o = s.m1;"),
                IsRefusedAs("spirv-limit"));
}

TEST(MacroOptions, WithoutAValueMayBeDefinedAgainAsEmpty) {
    const auto accepts = [](std::vector<MacroOption> macros, const std::string& text) {
        const Source source{"a.comp", "#version 450\n" + text + "\nvoid main() {}", Stage::Compute};
        return compile({source}, {.macros = std::move(macros)}).accepted;
    };
    const MacroOption bare{"RAYS", "1", true};
    const MacroOption given{"RAYS", "1"};
    EXPECT_TRUE(accepts({bare}, "#if RAYS != 1\n#error\n#endif\n#define RAYS\nRAYS int a;"));
    EXPECT_TRUE(accepts({bare}, "#define RAYS 1"));
    EXPECT_TRUE(accepts({given, bare}, "#define RAYS"));
    EXPECT_FALSE(accepts({bare, given}, "#define RAYS"));
    EXPECT_FALSE(accepts({bare}, "#define RAYS 2"));
    EXPECT_FALSE(accepts({bare}, "#define RAYS()"));
    EXPECT_FALSE(accepts({bare}, "#define RAYS 1\n#define RAYS"));
}

}  // namespace
}  // namespace shaderkiln::tests
