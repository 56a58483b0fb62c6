// What the optimizer promises of every module. The cases in cases/optimizer_*.txt show each transformation.

#include "compiler/opt/optimizer.hpp"

#include <random>

#include "compiler/base/format.hpp"
#include "compiler/lang/generated/spirv.hpp"
#include "compiler/lang/spirv_format.hpp"
#include "plugin/base/system/console.hpp"
#include "tests/compiler/harness.hpp"
#include "tests/compiler/interpreter.hpp"
#include "tests/compiler/random_shader.hpp"

namespace shaderkiln::tests {
namespace {

Module optimized(const std::string& text, CompileOptions options = {}) {
    if (options.optimizer.level == Optimization::None) options.optimizer.level = Optimization::Performance;
    return moduleOf({"a.comp", text, Stage::Compute}, options);
}

size_t countOf(spv::Op op, const Module& module) {
    size_t count = 0;
    for (size_t at = spv::headerWords; at < module.size(); at += module[at] >> 16U)
        count += (module[at] & 0xFFFFU) == static_cast<uint32_t>(op) ? 1 : 0;
    return count;
}

const std::string start = R"(#version 450
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) buffer B { int x, y; };
)";

// RANDOM_SHADERS=N runs more of them.
TEST(Optimizer, KeepsWhatRandomShadersCompute) {
    const std::string wanted = environmentVariable("RANDOM_SHADERS");
    const auto count = static_cast<uint32_t>(wanted.empty() ? 100 : std::stoul(wanted));
    uint32_t compared = 0;
    for (uint32_t seed = 0; seed < count && !HasFailure(); ++seed) {
        const std::string text = randomShader(seed);
        SCOPED_TRACE(formatText("seed {}\n{}", seed, text));
        CompileOptions options{.target = Target::forVulkan(seed % 2 == 0 ? 0 : 2)};
        options.debugInfo.lines = options.debugInfo.nonSemantic = seed % 7 == 0;
        const Module plain = unoptimizedModuleOf({"a.comp", text, Stage::Compute}, options);

        options.optimizer = {.level = seed % 5 == 0 ? Optimization::Size : Optimization::Performance,
                             .preserveBindings = true};
        options.debugInfo.stripNames = seed % 2 == 1;
        // Every third leaves out about a quarter of the passes.
        std::mt19937 random(seed);
        for (size_t pass = 0; seed % 3 == 0 && pass < passCount; ++pass) {
            if (random() % 4 == 0) options.optimizer.disabledPasses.add(static_cast<Pass>(pass));
        }
        const Module module = optimized(text, options);
        for (uint32_t input = 0; input < 3; ++input) {
            const std::optional<std::vector<uint32_t>> expected = interpret(plain, input);
            const std::optional<std::vector<uint32_t>> actual = expected ? interpret(module, input) : std::nullopt;
            if (!actual) continue;
            EXPECT_EQ(actual, expected) << "on input " << input;
            ++compared;
        }
    }
    EXPECT_GT(compared, 2 * count);
}

TEST(Optimizer, DebugInformationDoesNotChangeTheCode) {
    for (uint32_t seed = 0; seed < 10; ++seed) {
        const Module plain = optimized(randomShader(seed));
        const Module described = optimized(randomShader(seed), {.debugInfo = {.lines = true}});
        for (const spv::Op op : {spv::Op::Label, spv::Op::Phi, spv::Op::Load, spv::Op::Store, spv::Op::IAdd})
            EXPECT_EQ(countOf(op, described), countOf(op, plain)) << "seed " << seed;
    }
}

TEST(Optimizer, ACallTreeThatDoublesStaysWithinTheBudget) {
    std::string text = start + "void f0() { x = x * 3 + y; }\n";
    for (int level = 1; level <= 40; ++level)
        text += formatText("void f{0}() {{ f{1}(); f{1}(); }}\n", level, level - 1);
    const Module module = optimized(text + "void main() { f40(); }");
    EXPECT_GT(countOf(spv::Op::FunctionCall, module), 0U);
    EXPECT_LT(module.size(), 500'000U);
}

TEST(Optimizer, OfNestedLongLoopsOnlyTheInnermostIsUnrolled) {
    const Module module = optimized(start + R"(void main() {
        [[unroll]] for (int i = 0; i < 1000; ++i)
            [[unroll]] for (int j = 0; j < 1000; ++j)
                [[unroll]] for (int k = 0; k < 1000; ++k) x = x * i + j * k;
    })");
    EXPECT_EQ(countOf(spv::Op::LoopMerge, module), 2U);
}

TEST(Optimizer, ALongChainOfCallsIsInlinedInPieces) {
    constexpr int length = 600;
    std::string text = start + "int f0(int v) { return v; }\n";
    for (int link = 1; link <= length; ++link)
        text += formatText("int f{}(int v) {{ if (v != y) v = f{}(v + 1); return v * 3; }}\n", link, link - 1);
    text += formatText("void main() {{ x = f{}(x + 9); }}", length);
    const Module module = optimized(text);
    EXPECT_THAT(countOf(spv::Op::Function, module), testing::AllOf(testing::Gt(1U), testing::Lt(20U)));
    EXPECT_EQ(interpret(module, 0), interpret(unoptimizedModuleOf({"a.comp", text, Stage::Compute}), 0));
}

/// Each `@` becomes the number of the line.
std::string numberedLines(int count, std::string_view line) {
    std::string lines;
    for (int index = 0; index < count; ++index) {
        for (const char letter : line) lines += letter == '@' ? std::to_string(index) : std::string(1, letter);
        lines += '\n';
    }
    return lines;
}

TEST(Optimizer, VariablesStayInMemoryIfTheirPhisWouldBeQuadratic) {
    constexpr int count = 700;
    const std::string loop = "for (int i = 0; i < 2; ++i) {";
    for (const std::string& branches : {"switch (y) {" + numberedLines(count, "case @: v@ = 7; break;"),
                                        "switch (y) {" + numberedLines(count, "case @: v@ = 7;"),
                                        loop + numberedLines(count, "if (++v@ == y) break;"),
                                        loop + numberedLines(count, "if (++v@ == y) continue;")}) {
        SCOPED_TRACE(branches.substr(0, 60));
        const std::string text =
            formatText("{}void main() {{ {} {} }} {} }}", start, numberedLines(count, "int v@ = x;"), branches,
                       numberedLines(count, "y += v@;"));
        const Module plain = unoptimizedModuleOf({"a.comp", text, Stage::Compute});
        const std::optional<Module> module = optimize(plain, {.level = Optimization::Performance});
        ASSERT_TRUE(module);
        EXPECT_LE(module->size(), plain.size());
        EXPECT_EQ(interpret(*module, 0), interpret(plain, 0));
    }
}

TEST(Optimizer, OneVariableThatFallsThroughManyCasesStaysWithinTheBudget) {
    const std::string text =
        start + "void main() { int sum = x; switch (y) {" + numberedLines(1000, "case @: sum *= y;") + "} x = sum; }";
    const Module plain = unoptimizedModuleOf({"a.comp", text, Stage::Compute});
    const std::optional<Module> module = optimize(plain, {.level = Optimization::Performance});
    ASSERT_TRUE(module);
    EXPECT_EQ(countOf(spv::Op::Store, *module), 1U);
    EXPECT_EQ(countOf(spv::Op::Phi, *module), 1000U);
}

TEST(Optimizer, RefusesWordsThatAreNoModule) {
    Module module = unoptimizedModuleOf({"a.comp", start + "void main() { x = y; }", Stage::Compute});
    module.pop_back();
    EXPECT_EQ(optimize(module, {.level = Optimization::Performance}), std::nullopt);
}

}  // namespace
}  // namespace shaderkiln::tests
