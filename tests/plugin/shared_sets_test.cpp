#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

class SharedSet : public Workspace {
protected:
    SharedSet() {
        write("s/lit.vert",
              vertexShader("layout(binding = 0) uniform Camera { vec3 eye; float zoom; } camera;", "camera.zoom"));
        write("s/lit.frag", fragmentShader("#if MAPS\nlayout(binding = 1) uniform sampler2D maps[4];\n#endif\n"
                                           "layout(set = 1, binding = 0) uniform sampler2D own;"));
        write("s/cull.comp",
              computeShader("#if MAPS\n#endif\nlayout(binding = 0) uniform Camera { vec3 eye; } camera;"));
    }

    /// "set.binding:stages" of each binding.
    std::string layoutOf(const std::string& folder, size_t variant = 0) const {
        const std::string file = readJson(folder + "/manifest.json")["variants"][variant]["reflection"];
        const Json reflection = readJson(folder + '/' + file);
        std::string text;
        for (const Json& set : reflection["descriptor_sets"]) {
            for (const Json& binding : set["bindings"]) {
                appendItem(text, formatText("{}.{}:", set["set"].dump(), binding["binding"].dump()), " ");
                for (const Json& stage : binding["stages"]) text += stage.get<std::string>().front();
            }
        }
        return text;
    }

    const std::string options_ = " --permute MAPS=0,1 --shared-set 0";
};

TEST_F(SharedSet, HasOneLayoutInAllProgramsAndVariants) {
    build("s --embed-c" + options_);
    for (const size_t variant : {0, 1}) {
        EXPECT_EQ(layoutOf("out/lit", variant), "0.0:vc 0.1:f 1.0:f");
        EXPECT_EQ(layoutOf("out/cull", variant), "0.0:vc 0.1:f");
    }
    EXPECT_THAT(read("out/embed/shaders/cull.h"), HasSubstr("shaders_cull_bindings_maps = {0, 1, 1, 4, 0x10"));
    EXPECT_THAT(run("shaderkiln reflect out/cull").out, HasMatch("maxDescriptorSetSamplers +4"));
    EXPECT_THAT(run("shaderkiln build s --embed-c --check --no-cache" + options_), Succeeds());
}

TEST_F(SharedSet, FollowsAnEditToAnotherProgramAndItsRemoval) {
    build("s" + options_);
    replace("s/cull.comp", "layout(binding = 0)", "layout(binding = 5) buffer B { int b; }; layout(binding = 0)");
    build("s" + options_);
    EXPECT_EQ(layoutOf("out/lit"), "0.0:vc 0.1:f 0.5:c 1.0:f");
    remove("s/cull.comp");
    build("s" + options_);
    EXPECT_EQ(layoutOf("out/lit"), "0.0:v 0.1:f 1.0:f");
}

TEST_F(SharedSet, ADisagreementIsAnErrorAndNothingIsWritten) {
    const std::string sound = read("s/cull.comp");
    const auto refusal = [&](std::string_view before, std::string_view after) {
        write("s/cull.comp", sound);
        replace("s/cull.comp", before, after);
        return run("shaderkiln build -k s" + options_);
    };
    const Ran swapped = refusal("vec3 eye;", "float zoom; vec3 eye;");
    EXPECT_THAT(
        swapped,
        FailsWith(1, "at binding 0 'lit' with MAPS=0 has 'vec3 eye' at offset 0, where 'cull' with MAPS=0 has"));
    EXPECT_THAT(swapped.err,
                testing::AllOf(HasSubstr("s/lit.vert:2:"), HasSubstr("s/cull.comp:4"), HasSubstr("[shared-set]")));
    EXPECT_THAT(refusal("uniform", "buffer"), FailsWith(1, "the storage_buffer 'camera'"));
    EXPECT_THAT(refusal("camera;", "camera[2];"), FailsWith(1, "a count of 2"));
    EXPECT_THAT(refusal("camera;", "camera"), FailsWith(1, "are not built either"));
    EXPECT_FALSE(exists("out/lit"));
    EXPECT_FALSE(exists("out/cull"));
}

TEST_F(SharedSet, APackMergesProgramsThatWereBuiltApart) {
    build("s -o together --pack together.pack" + options_);
    build("s/lit.vert s/lit.frag" + options_);
    build("s/cull.comp" + options_);
    EXPECT_EQ(layoutOf("out/cull"), "0.0:c");
    ASSERT_THAT(run("shaderkiln pack out -o apart.pack"), Succeeds());
    EXPECT_TRUE(read("apart.pack") == read("together.pack"));
}

TEST_F(SharedSet, CountsAgainstAProfile) {
    write("s/cull.comp", computeShader("#if MAPS\n#endif\nlayout(binding = 2) uniform sampler2D many[13];"));
    write("s/sky.frag", fragmentShader("#if MAPS\n#endif\nlayout(binding = 2) uniform sampler2D many[13];"));
    build("s --permute MAPS=0,1 --profile vulkan1.0");
    EXPECT_THAT(run("shaderkiln check s --profile vulkan1.0" + options_),
                FailsWith(1, "guarantees 16 (maxPerStageDescriptorSamplers)"));
}

}  // namespace
}  // namespace shaderkiln::tests
