#include "plugin/build/spirv/tools.hpp"
#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

class Validation : public Workspace {
protected:
    Validation() { write("new.comp", computeShader(futureCapability)); }

    /// A shader that calls the instruction with two floats. `qualifiers` go before its id.
    void writeCall(int opcode, std::string_view qualifiers = "") const {
        write("p.frag", fragmentShader(formatText("#extension GL_EXT_spirv_intrinsics : require\n"
                                                  "spirv_instruction({}id = {}) float call(float a, float b);",
                                                  qualifiers, opcode),
                                       "call(shade.x, shade.y)"));
    }

    /// Stands in for a newer spirv-val, and logs its arguments. `verdict` is a shell command.
    void writeValidator(std::string_view name, std::string_view version, std::string_view verdict) const {
        write(name, formatText("#!/bin/sh\ncase $1 in\n"
                               "--help) echo 'spirv-val --target-env vulkan1.4 --scalar-block-layout';;\n"
                               "--version) echo 'SPIRV-Tools {}';;\n"
                               "*) cat >/dev/null; echo \"$*\" >>calls; {};;\nesac\n",
                               version, verdict));
        run("chmod +x " + shellWord(name));
    }

    static constexpr int integerAdd = 128;
    static constexpr int floatAdd = 129;
};

TEST_F(Validation, RefusesAnInvalidModuleForEveryTarget) {
    for (const std::string target : {"vulkan1.0", "vulkan1.3", "vulkan1.4"}) {
        writeCall(integerAdd);
        EXPECT_THAT(run("shaderkiln check p.frag --target-env=" + target), FailsWith(1, "not valid SPIR-V")) << target;
        EXPECT_THAT(run("shaderkiln-glslang --spirv-val p.frag --target-env " + target), FailsWith(2, "not valid"));
        writeCall(floatAdd);
        EXPECT_EQ(build("p.frag --require-validation --target-env=" + target)["not_validated"], 0);
    }
}

TEST_F(Validation, AComplaintAboutAnOperandIsNoSignOfAge) {
    constexpr int dot = 148;
    writeCall(dot);
    EXPECT_THAT(run("shaderkiln check p.frag"), FailsWith(1, "Expected float vector as operand: Dot"));
}

TEST_F(Validation, AnUnknownExtensionExcusesNoWrongInstruction) {
    writeCall(integerAdd, R"(extensions = ["SPV_NONE_such"], )");
    EXPECT_THAT(run("shaderkiln check p.frag"), FailsWith(1, "IAdd"));
    writeCall(floatAdd, R"(extensions = ["SPV_NONE_such"], )");
    EXPECT_EQ(build("p.frag")["not_validated"], 0);
}

TEST_F(Validation, CountsWhatItCannotJudgeEvenFromTheCache) {
    for (const int compiled : {1, 0}) {
        const Ran ran = run("shaderkiln build new.comp --warnings-as-errors --report report");
        EXPECT_THAT(ran, FailsWith(0, "1 not validated"));
        EXPECT_THAT(ran.err, HasSubstr("new.comp: warning: not validated: the module is newer than SPIRV-Tools"));
        EXPECT_EQ(readJson("report")["compiled"], compiled);
        EXPECT_EQ(readJson("report")["programs"][0]["not_validated"], 1);
    }
    EXPECT_EQ(build("new.comp -O")["not_validated"], 1);
    EXPECT_EQ(build("new.comp --no-validate")["not_validated"], 0);
}

TEST_F(Validation, JudgesTheOptimizedModule) {
    writeCall(floatAdd);
    writeValidator("val", "v1", "true");
    replace("val", "cat >/dev/null", "cat >seen.spv");
    for (const std::string optimizer : {"shaderkiln", "spirv-tools"}) {
        if (optimizer == "spirv-tools" && !hasToolsOptimizer()) continue;
        build("p.frag -O --spirv-val ./val --optimizer=" + optimizer);
        EXPECT_EQ(read("seen.spv"), read("out/p/p.frag.spv")) << optimizer;
    }
}

TEST_F(Validation, CanBeRequired) {
    EXPECT_THAT(run("shaderkiln build new.comp --require-validation"), FailsWith(1, "error: not validated"));
    EXPECT_FALSE(exists("out"));
    write("shaderkiln.json", R"({"format": 1, "require_validation": true, "programs": [{"sources": ["new.comp"]}]})");
    EXPECT_THAT(run("shaderkiln check"), FailsWith(1, "error: not validated"));
    EXPECT_THAT(run("shaderkiln-glslang -V --spirv-val new.comp"), FailsWith(0, "WARNING: compute stage: not valid"));
    EXPECT_THAT(run("shaderkiln-glslang -V --require-validation new.comp"), FailsWith(2, "not validated"));
}

TEST_F(Validation, SaysWhenAModuleIsTooLarge) {
    std::string branches;
    for (int count = 0; count < 3000; ++count) branches += "if (x > 0.0) x = -x;";
    write("big.frag", fragmentShader("float f(float x) {" + branches + "return x; }", "f(1.0)"));
    EXPECT_THAT(run("shaderkiln build big.frag --validate"),
                FailsWith(0, "not validated: the module has over 5,000 blocks"));
}

TEST_F(Validation, AllowsScalarLayoutOnlyWhereTheSourceAsksForIt) {
    write("asked.comp", computeShader("#extension GL_EXT_scalar_block_layout : require\n"
                                      "layout(binding = 0, scalar) buffer B { vec3 v[4]; };",
                                      "v[1] = v[0];"));
    EXPECT_EQ(build("asked.comp --require-validation")["not_validated"], 0);
    EXPECT_THAT(run("shaderkiln-glslang -V --require-validation asked.comp"), Succeeds());

    write("unasked.comp", computeShader("layout(binding = 0) buffer B { vec3 v[4]; };", "v[1] = v[0];"));
    writeValidator("strict", "v1", "case \"$*\" in *scalar*) ;; *) echo 'error: line 1: a stride'; exit 1;; esac");
    EXPECT_THAT(run("shaderkiln check unasked.comp --spirv-val ./strict"),
                FailsWith(0, "does not enable GL_EXT_scalar_block_layout: a stride"));
    EXPECT_THAT(run("shaderkiln check asked.comp --spirv-val ./strict --require-validation"), Succeeds());
}

TEST_F(Validation, WorksWithARealSpirvVal) {
    writeCall(integerAdd);
    EXPECT_THAT(run("shaderkiln check p.frag --target-env=vulkan1.4 --spirv-val spirv-val"), FailsWith(1, "IAdd"));
    EXPECT_EQ(build("new.comp --spirv-val spirv-val")["not_validated"], 1);
    writeCall(floatAdd);
    EXPECT_EQ(build("p.frag --spirv-val spirv-val")["not_validated"], 0);
}

TEST_F(Validation, ANewerValidatorJudgesWhatTheLinkedOneCannot) {
    writeValidator("sdk/val", "v2099.1", "true");
    EXPECT_EQ(build("new.comp --spirv-val sdk/val --require-validation --target-env=vulkan1.4")["not_validated"], 0);
    EXPECT_EQ(read("calls"), "--target-env vulkan1.4 -\n");
    EXPECT_THAT(run("export SHADERKILN_SPIRV_VAL=sdk/val; shaderkiln check new.comp --require-validation && "
                    "shaderkiln-glslang -V --require-validation new.comp"),
                Succeeds());
}

TEST_F(Validation, TheCacheKnowsAValidatorByItsVersionAndNotItsPath) {
    writeValidator("here", "v1", "true");
    writeValidator("there", "v1", "true");
    build("new.comp -O --spirv-val ./here");
    EXPECT_EQ(build("new.comp -O --spirv-val ./there")["compiled"], 0);
    writeValidator("here", "v2", "echo 'error: line 4: a new rule'; exit 1");
    EXPECT_THAT(run("shaderkiln build new.comp -O --spirv-val ./here"), FailsWith(1, "not valid SPIR-V: a new rule"));
}

TEST_F(Validation, AValidatorThatDoesNotWorkIsAWrongCall) {
    EXPECT_THAT(run("shaderkiln check new.comp --spirv-val ./absent"), FailsWith(2, "cannot start './absent'"));
    EXPECT_THAT(run("shaderkiln check new.comp --spirv-val true"), FailsWith(2, "is not SPIRV-Tools' spirv-val"));
    writeValidator("crashing", "v1", "kill -9 $$");
    EXPECT_THAT(run("shaderkiln check new.comp --spirv-val ./crashing"), FailsWith(2, "without a verdict"));
}

}  // namespace
}  // namespace shaderkiln::tests
