// Single steps of the optimizer, on the whole text of its representation before and after.

#include "compiler/opt/analysis/inlining.hpp"
#include "compiler/opt/ir/print.hpp"
#include "compiler/opt/ir/reader.hpp"
#include "compiler/opt/ir/verify.hpp"
#include "compiler/opt/parameters.hpp"
#include "compiler/opt/rebuild/rebuild.hpp"
#include "compiler/opt/sweep.hpp"
#include "tests/compiler/harness.hpp"

namespace shaderkiln::tests {
namespace {

class Transforms : public testing::Test {
protected:
    /// The code may use the inputs `n` and `k`, and the output `o`.
    void read(const std::string& code, opt::Inlining inlining = opt::Inlining::Full) {
        const std::string start = R"(#version 450
            #extension GL_EXT_control_flow_attributes : require
            layout(location = 0) in int n; layout(location = 1) in int k; layout(location = 0) out int o;)";
        const Headers none;
        MemoryFiles files(none);
        Compilation compilation({.isOptimizedLater = true}, files);
        ASSERT_TRUE(compilation.add({"a.vert", start + code, Stage::Vertex}));
        ASSERT_TRUE(compilation.link(StageMatching::Program));
        const Module words = compilation.generateSpirv(Stage::Vertex).value();
        opt::readModule(words, ir);
        opt::planInlining(ir, inlining);
    }

    void runRound() {
        opt::Progress progress;
        opt::rebuild(ir, {}, progress);
        opt::sweep(ir, false);
    }

    std::string text() const {
        opt::verify(ir);
        return '\n' + opt::print(ir);
    }

    opt::Module ir;
};

// The example of rebuild/loops.cpp.
TEST_F(Transforms, TheVariablesOfALoopBecomePhis) {
    read("void main() { int i, s; for (i = 0, s = 0; i < n; ++i) { if (i == k) continue; s += i; } o = s; }");
    EXPECT_EQ(text(), R"(
function %main1
  %i2 = Variable #7
  %s3 = Variable #7
b1:
  Store %i2 0
  Store %s3 0
  loop #0
    b2:
      %4 = Load %i2
      %5 = Load %n6
      %7 = SLessThan %4 %5
      if %7 #0
        b3:
          jump b4 #0
        b5:
          jump b6 #0
    b4:
      %8 = Load %i2
      %9 = Load %k10
      %11 = IEqual %8 %9
      if %11 #0
        b7:
          jump b8 #0
        b9:
          jump b10 #0
    b10:
      %12 = Load %i2
      %13 = Load %s3
      %14 = IAdd %13 %12
      Store %s3 %14
      jump b8 #1
    b8:
      %15 = Load %i2
      %16 = IAdd %15 1
      Store %i2 %16
      jump b2 #1
b6:
  %17 = Load %s3
  Store %o18 %17
  Return
)");
    runRound();
    EXPECT_EQ(text(), R"(
function %main1
b1:
  loop #0
    b2:
      %i2 = Phi 0 %i3
      %s4 = Phi 0 %s5
      %6 = Load %n7
      %8 = SLessThan %i2 %6
      if %8 #0
        b3:
          jump b4 #0
        b5:
          jump b6 #0
    b4:
      %9 = Load %k10
      %11 = IEqual %i2 %9
      if %11 #0
        b7:
          jump b8 #0
        b9:
          jump b10 #0
    b10:
      %s12 = IAdd %s4 %i2
      jump b8 #1
    b8:
      %s5 = Phi %s4 %s12
      %i3 = IAdd %i2 1
      jump b2 #1
b6:
  Store %o13 %s4
  Return
)");
}

TEST_F(Transforms, AnEarlyReturnIsInlinedAsAnElseAndThenBecomesASelect) {
    read("int f(int x) { if (x < 0) return 0; return x * 2; } void main() { o = f(n); }");
    EXPECT_EQ(text(), R"(
function %f1
  %x2 = FunctionParameter #1
b1:
  %3 = SLessThan %x2 0
  if %3 #0
    b2:
      ReturnValue 0
    b3:
      jump b4 #0
b4:
  %4 = IMul 2 %x2
  ReturnValue %4
function %main5
b5:
  %6 = Load %n7
  %8 = FunctionCall %f1 %6
  Store %o9 %8
  Return
)");
    runRound();
    EXPECT_EQ(text(), R"(
function %main1
b1:
  %2 = Load %n3
  %4 = SLessThan %2 0
  if %4 #0
    b2:
      jump b3 #0
    b4:
      %5 = IMul %2 2
      jump b3 #1
b3:
  %6 = Phi 0 %5
  Store %o7 %6
  Return
)");
    runRound();
    EXPECT_EQ(text(), R"(
function %main1
b1:
  %2 = Load %n3
  %4 = SLessThan %2 0
  %5 = IMul %2 2
  %6 = Select %4 0 %5
  Store %o7 %6
  Return
)");
}

TEST_F(Transforms, TheSecondRoundUnrollsWithThePhisOfTheFirst) {
    read("void main() { int p = n; [[unroll]] for (int i = 2; i < 4; ++i) p = p * p + i; o = p; }");
    runRound();
    EXPECT_EQ(text(), R"(
function %main1
b1:
  %p2 = Load %n3
  loop #1
    b2:
      %p4 = Phi %p2 %p5
      %i6 = Phi 2 %i7
      %8 = SLessThan %i6 4
      if %8 #0
        b3:
          jump b4 #0
        b5:
          jump b6 #0
    b4:
      %9 = IMul %p4 %p4
      %p5 = IAdd %9 %i6
      jump b7 #0
    b7:
      %i7 = IAdd %i6 1
      jump b2 #1
b6:
  Store %o10 %p4
  Return
)");
    runRound();
    EXPECT_EQ(text(), R"(
function %main1
b1:
  %p2 = Load %n3
  %4 = IMul %p2 %p2
  %p5 = IAdd %4 2
  %6 = IMul %p5 %p5
  %p7 = IAdd %6 3
  Store %o8 %p7
  Return
)");
}

TEST_F(Transforms, ACallThatStaysPassesAPointerUnlessTheParameterIsConst) {
    read("int f(int x, const int y) { return x - y; } void main() { o = f(f(n, 1), 2); }", opt::Inlining::None);
    runRound();
    EXPECT_EQ(text(), R"(
function %f1
  %x2 = FunctionParameter #1
  %y3 = FunctionParameter
b1:
  %4 = ISub %x2 %y3
  ReturnValue %4
function %main5
b2:
  %6 = Load %n7
  %8 = FunctionCall %f1 %6 1
  %9 = FunctionCall %f1 %8 2
  Store %o10 %9
  Return
)");
    EXPECT_TRUE(opt::passByPointer(ir));
    EXPECT_EQ(text(), R"(
function %f1
  %x2 = FunctionParameter
  %y3 = FunctionParameter
b1:
  %4 = Load %x2
  %5 = ISub %4 %y3
  ReturnValue %5
function %main6
  %7 = Variable #7
b2:
  %8 = Load %n9
  Store %7 %8
  %10 = FunctionCall %f1 %7 1
  Store %7 %10
  %11 = FunctionCall %f1 %7 2
  Store %o12 %11
  Return
)");
}

TEST_F(Transforms, AFaultIsShownInTheText) {
    read("void main() { o = n + 1; }");
    opt::IdList& code = ir.block(ir.functions[0].body).code;
    std::swap(code[0], code[1]);
    EXPECT_THAT([&] { opt::verify(ir); }, testing::ThrowsMessage<std::logic_error>(testing::AllOf(
                                              testing::HasSubstr("does not dominate"),
                                              testing::HasSubstr("%2 = IAdd %3 1  <--\n  %3 = Load %n4\n"))));
}

}  // namespace
}  // namespace shaderkiln::tests
