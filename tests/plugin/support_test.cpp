#include "compiler/lang/language_version.hpp"
#include "plugin/base/encoding.hpp"
#include "plugin/base/option_values.hpp"
#include "plugin/base/workers.hpp"
#include "plugin/build/cache/action_result.hpp"
#include "plugin/build/cache/cache_settings.hpp"
#include "plugin/build/cache/entry.hpp"
#include "plugin/build/spirv/tools.hpp"
#include "plugin/emit/embed/cpp_text.hpp"
#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

TEST(Encoding, RoundTripsAndRefusesEveryTruncation) {
    const SpirvJob job{{1, 2, 3}, Target::forVulkan(2), true, Optimization::Size};
    const std::string bytes = encode(job);
    EXPECT_EQ(encode(decode<SpirvJob>(bytes).value()), bytes);
    for (size_t size = 0; size < bytes.size(); ++size) EXPECT_FALSE(decode<SpirvJob>(bytes.substr(0, size))) << size;
    EXPECT_FALSE(decode<SpirvJob>(bytes + 'x'));
    EXPECT_FALSE(decode<std::vector<std::string>>(encode(UINT64_MAX)));
}

TEST(Encoding, HasEqualBlobsOnce) {
    const std::string large(1000, 'a');
    const std::vector<Blob> blobs = {Blob(large), Blob("b"), Blob(large)};
    const std::string bytes = encode(blobs);
    EXPECT_LT(bytes.size(), 2 * large.size());
    EXPECT_EQ(decode<std::vector<Blob>>(bytes), blobs);
    EXPECT_FALSE(decode<Blob>(encode(uint64_t{1})));
}

TEST(Entry, NoticesAnyChangedByteAndAnotherKey) {
    const Digest key = Digest::of("key");
    const std::string entry = sealEntry(key, "payload");
    EXPECT_EQ(openEntry(key, entry), "payload");
    EXPECT_FALSE(openEntry(Digest::of("other"), entry));
    for (size_t at = 0; at < entry.size(); ++at) {
        std::string damaged = entry;
        damaged[at] ^= 1;
        EXPECT_FALSE(openEntry(key, damaged)) << at;
        EXPECT_FALSE(openEntry(key, entry.substr(0, at))) << at;
    }
}

TEST(ActionResult, CarriesAnEntryAsStandardOutput) {
    const std::string entry(300, 'e');
    const std::string message = wrapInActionResult(entry);
    EXPECT_EQ(message, "\x2A\xAC\x02" + entry);
    // An exit code before it, and the execution metadata that bazel-remote adds after it.
    EXPECT_EQ(unwrapActionResult("\x20\x01" + message + "\x4A\x03\x0A\x01w"), entry);
    EXPECT_FALSE(unwrapActionResult(message.substr(0, 100)));
    EXPECT_FALSE(unwrapActionResult("<html>"));
}

TEST(Workers, NestedLoopsVisitEachIndexOnce) {
    Workers workers(4);
    std::vector<int> visits(100);
    workers.forEach(10,
                    [&](size_t outer) { workers.forEach(10, [&](size_t inner) { ++visits[outer * 10 + inner]; }); });
    EXPECT_THAT(visits, testing::Each(1));
}

TEST(Workers, AnExceptionReachesTheCaller) {
    Workers workers(4);
    const auto body = [](size_t index) {
        if (index == 57) fail("no");
    };
    EXPECT_THROW(workers.forEach(100, body), Failure);
}

TEST(OptionValues, Versions) {
    EXPECT_EQ(parseTargetEnvironment("vulkan1.2"), Target::forVulkan(2));
    EXPECT_FALSE(parseTargetEnvironment("vulkan1.5"));
    EXPECT_FALSE(parseTargetEnvironment("vulkan1."));
    EXPECT_EQ(languageVersionNamed("310es"), (LanguageVersion{310, Profile::Es}));
    EXPECT_EQ(languageVersionNamed("450"), (LanguageVersion{450, Profile::Core}));
    for (const char* wrong : {"", "45", "450es", "110core", "451"}) EXPECT_FALSE(languageVersionNamed(wrong)) << wrong;
}

TEST(OptionValues, Definitions) {
    EXPECT_EQ(parseDefinition("A=b=c", "1").value, "b=c");
    EXPECT_EQ(parseDefinition("A=", "1").value, "");
    EXPECT_EQ(parseDefinition("A", "1").value, "1");
    EXPECT_EQ(parseDefinition("SQUARE(x)=x*x", "1").name, "SQUARE(x)");
    for (const char* wrong : {"", "=1", "1A", "A B", "A=1\n#error"}) EXPECT_THROW(parseDefinition(wrong, ""), Failure);
}

TEST(OptionValues, Sizes) {
    EXPECT_EQ(parseSize("12"), 12U);
    EXPECT_EQ(parseSize("2k"), 2048U);
    EXPECT_EQ(parseSize("3GiB"), uint64_t{3} << 30);
    for (const char* wrong : {"", "M", "1.5G", "-1", "99999999999999G"}) EXPECT_FALSE(parseSize(wrong)) << wrong;
}

TEST(CppText, NamesAndStringsAreSafe) {
    EXPECT_EQ(cppIdentifier("class"), "class_");
    EXPECT_EQ(cppIdentifier("2d-blur"), "_2d_blur");
    EXPECT_EQ(cppString("a\"\\\n1"), R"("a\042\134\0121")");
    CppScope scope;
    EXPECT_EQ(scope.declare("new"), "new_");
    EXPECT_EQ(scope.declare("new_"), "new__2");
}

/// A module's header, a capability and the memory model; it lacks an entry point.
SpirvJob jobWithCapability(uint32_t capability) {
    return {.module = {0x07230203, 0x10000, 0, 1, 0, 0x20011, 1, 0x20011, capability, 0x3000E, 0, 1}, .validate = true};
}

TEST(SpirvTools, RefusesAnInvalidModule) {
    EXPECT_THAT(runSpirvTools(jobWithCapability(0)).error, HasSubstr("OpEntryPoint"));
}

TEST(SpirvTools, DoesNotJudgeACapabilityThatANewExtensionHasTakenOver) {
    constexpr uint32_t computeDerivativeGroupQuads = 5288;
    SpirvJob job = jobWithCapability(computeDerivativeGroupQuads);
    EXPECT_THAT(runSpirvTools(job).error, HasSubstr("ComputeDerivativeGroupQuads"));
    job.module.insert(job.module.end() - 3, {0x3000A, 0x5F565053, 0x57454E});  // OpExtension "SPV_NEW"
    EXPECT_EQ(runSpirvTools(job).error, "");
    EXPECT_THAT(runSpirvTools(job).notValidated, HasSubstr("ComputeDerivativeGroupQuads"));
}

TEST(SpirvTools, PassesOnAModuleFromTheFuture) {
    if (!hasToolsOptimizer()) GTEST_SKIP() << "needs SPIRV-Tools' optimizer";
    SpirvJob job = jobWithCapability(65000);
    EXPECT_EQ(runSpirvTools(job).error + runSpirvTools(job).warning, "");
    EXPECT_THAT(runSpirvTools(job).notValidated, HasSubstr("Invalid capability operand: 65000"));
    job.optimization = Optimization::Performance;
    const SpirvResult result = runSpirvTools(job);
    EXPECT_EQ(result.module, job.module);
    EXPECT_THAT(result.warning, HasSubstr("newer than SPIRV-Tools"));
}

}  // namespace
}  // namespace shaderkiln::tests
