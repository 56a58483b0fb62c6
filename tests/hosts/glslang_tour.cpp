// Calls the C++ and the C interface of glslang's library, and prints each status and each module's interface.
// glslang_tour.txt is what it prints with glslang 16.6, and it builds against either library's headers.

#define ENABLE_HLSL

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/Public/resource_limits_c.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/SPIRV/disassemble.h>
#include <glslang/build_info.h>

#include <algorithm>
#include <cstddef>
#include <fstream>
#include <functional>
#include <iostream>
#include <list>
#include <memory>
#include <sstream>

#include "module_summary.hpp"

namespace {

using namespace glslang;
using Module = std::vector<unsigned>;

constexpr unsigned vulkanRules = EShMsgSpvRules | EShMsgVulkanRules;

std::string shader(const std::string& declarations = "", const std::string& body = "") {
    return "#version 450\n" + declarations + "\nvoid main() {" + body + "}\n";
}

/// Of a log's first message: the kind and the place, since the wording differs.
std::string gist(std::string_view log) {
    const size_t start = std::min(log.find("ERROR: "), log.find("WARNING: "));
    if (start == std::string_view::npos) return "";
    log.remove_prefix(start);
    const size_t kindEnd = log.find(' ');
    const std::string_view place = log.substr(kindEnd, log.find(' ', kindEnd + 1) - kindEnd);
    return " [" + std::string(log.substr(0, kindEnd)) + std::string(place.ends_with(':') ? place : "") + ']';
}

/// The summary, and those of the tour's marks that the module has as text.
std::string describe(const Module& module) {
    if (module.empty()) return "no module";
    std::string text = ModuleSummary(module).text();
    const std::string_view bytes(reinterpret_cast<const char*>(module.data()), module.size() * sizeof(unsigned));
    for (const char* mark : {"own text", "given text", "named.frag", "given.frag"}) {
        if (bytes.find(mark) != std::string_view::npos) text += std::string("; has ") + mark;
    }
    return text;
}

std::string withoutSpace(std::string text) {
    std::erase_if(text, [](char character) { return character == ' ' || character == '\n'; });
    return text;
}

struct Unit {
    EShLanguage stage;
    std::string text;
};

/// The usual way through the C++ interface.
struct Trip {
    std::vector<Unit> units;
    std::function<void(TShader&)> setUp;
    unsigned messages = vulkanRules;
    TBuiltInResource limits = *GetDefaultResources();
    int version = 100;
    EProfile profile = ENoProfile;
    bool forced = false;
    TShader::Includer* includer = nullptr;
    bool maps = false;
    /// Between linking and generating.
    std::function<void(TProgram&)> then;
    bool generates = true;
    SpvOptions options;
};

std::string outcomeOf(Trip trip) {
    const auto messages = static_cast<EShMessages>(trip.messages);
    std::string outcome;
    TShader::ForbidIncluder none;
    std::list<TShader> shaders;
    TProgram program;
    for (const Unit& unit : trip.units) {
        TShader& added = shaders.emplace_back(unit.stage);
        const char* text = unit.text.c_str();
        added.setStrings(&text, 1);
        if (trip.setUp) trip.setUp(added);
        const bool parsed = added.parse(&trip.limits, trip.version, trip.profile, trip.forced, false, messages,
                                        trip.includer ? *trip.includer : none);
        outcome += gist(added.getInfoLog());
        if (!parsed) return outcome + " not parsed";
        program.addShader(&added);
    }
    if (!program.link(messages)) return outcome + (*program.getInfoLog() ? " not linked" : " no reason");
    if (trip.maps && !program.mapIO()) return outcome + " not mapped";
    if (trip.then) trip.then(program);
    if (!trip.generates) return outcome + " linked";
    for (int stage = 0; stage < EShLangCount; ++stage) {
        const TIntermediate* intermediate = program.getIntermediate(static_cast<EShLanguage>(stage));
        if (!intermediate) continue;
        Module module;
        spv::SpvBuildLogger logger;
        GlslangToSpv(*intermediate, module, &logger, &trip.options);
        outcome += " <" + describe(module) + logger.getAllMessages() + '>';
    }
    return outcome;
}

void go(const std::string& label, const Trip& trip) {
    const std::string outcome = outcomeOf(trip);
    std::cout << label << ':' << outcome << '\n';
}

std::vector<Unit> fragment(const std::string& declarations = "", const std::string& body = "") {
    return {{EShLangFragment, shader(declarations, body)}};
}

const std::string colour = "layout(location = 0) out vec4 colour;\n";

const std::string resources = colour + R"(
    uniform sampler linear; uniform texture2D albedo; uniform sampler2D shadow; uniform sampler2D idle;
    layout(set = 1, binding = 2) uniform Camera { float exposure; vec3 eye; } camera;
    layout(set = 1) buffer Lights { vec4 power[]; } lights;
    layout(rgba8) uniform image2D canvas;)";
const std::string useOfResources = R"(
    colour = texture(sampler2D(albedo, linear), camera.eye.xy) + texture(shadow, vec2(0)) + lights.power[1];
    imageStore(canvas, ivec2(0), colour);)";

void tourProcess() {
    const Version version = GetVersion();
    glslang_version_t inC{};
    glslang_get_version(&inC);
    std::string spirv;
    GetSpirvVersion(spirv);
    std::cout << "process: " << InitializeProcess() << ShInitialize() << glslang_initialize_process() << '\n'
              << "version: " << version.major << '.' << version.minor << '.' << version.patch << version.flavor << ' '
              << inC.major << '.' << inC.minor << '.' << inC.patch << inC.flavor << ' ' << GLSLANG_VERSION_MAJOR << '.'
              << GLSLANG_VERSION_MINOR << '.' << GLSLANG_VERSION_PATCH << GLSLANG_VERSION_FLAVOR << ", "
              << std::string(GetGlslVersionString(), 4) << ", " << std::string(GetEsslVersionString(), 19) << ", "
              << spirv << ", " << GetKhronosToolId() << ", " << GetSpirvGeneratorVersion() << '\n';
    for (const auto& [major, minor, patch] : {std::tuple(15, 9, 9), {16, 5, 9}, {16, 6, 0}, {16, 6, 1}, {17, 0, 0}}) {
        std::cout << "  " << GLSLANG_VERSION_LESS_THAN(major, minor, patch)
                  << GLSLANG_VERSION_LESS_OR_EQUAL_TO(major, minor, patch)
                  << GLSLANG_VERSION_GREATER_OR_EQUAL_TO(major, minor, patch)
                  << GLSLANG_VERSION_GREATER_THAN(major, minor, patch);
    }
    std::cout << "\nnames:";
    for (int stage = 0; stage <= EShLangCount; ++stage) std::cout << ' ' << StageName(static_cast<EShLanguage>(stage));
    for (const EProfile profile : {EBadProfile, ENoProfile, ECoreProfile, ECompatibilityProfile, EEsProfile})
        std::cout << ' ' << ProfileName(profile);
    std::cout << '\n';
}

void tourLimits() {
    static_assert(sizeof(TBuiltInResource) == 420 && sizeof(glslang_resource_t) == 420);
    const TBuiltInResource& defaults = *GetDefaultResources();
    int numbers[102] = {};
    std::memcpy(numbers, glslang_default_resource(), sizeof numbers);
    std::cout << "limits:";
    for (const int number : numbers) std::cout << ' ' << number;
    const std::unique_ptr<char, void (*)(void*)> inC(const_cast<char*>(glslang_default_resource_string()), std::free);
    std::cout << ", " << defaults.limits.generalConstantMatrixVectorIndexing << ", "
              << (GetDefaultTBuiltInResourceString() == inC.get()) << ' '
              << std::ranges::count(GetDefaultTBuiltInResourceString(), '\n') << '\n';

    std::string text = "MaxDrawBuffers 3\nwhileLoops 1 MinProgramTexelOffset -2";
    std::string textForC = "MaxMeshViewCountEXT 9 generalVaryingIndexing 1";
    DecodeResourceLimits(GetResources(), text.data());
    glslang_decode_resource_limits(glslang_resource(), textForC.data());
    const TBuiltInResource& own = *GetResources();
    std::cout << "decoded: " << own.maxLights << own.maxDrawBuffers << own.minProgramTexelOffset
              << own.maxMeshViewCountEXT << own.limits.whileLoops << own.limits.doWhileLoops
              << own.limits.generalVaryingIndexing << '\n';

    Trip trip{{{EShLangCompute, shader("layout(local_size_x = 64) in;", "int i = 0; while (i < 2) ++i;")}}};
    go("within the limits", trip);
    trip.limits.maxComputeWorkGroupSizeX = 32;
    go("a smaller workgroup", trip);
    trip = {
        .units = {{EShLangVertex, "void main() { int i = 0; while (i < 2) ++i; }"}}, .messages = 0, .generates = false};
    go("while loops", trip);
    trip.limits.limits.whileLoops = false;
    go("no while loops", trip);
}

void tourTargets() {
    const auto input = [](TShader& s, EShClient client) { s.setEnvInput(EShSourceGlsl, s.getStage(), client, 100); };
    const auto spirv = [](TShader& s) { s.setEnvTarget(EShTargetSpv, EShTargetSpv_1_3); };
    const auto vulkan = [](TShader& s) { s.setEnvClient(EShClientVulkan, EShTargetVulkan_1_2); };
    const auto openGl = [](TShader& s) { s.setEnvClient(EShClientOpenGL, EShTargetOpenGL_450); };
    const auto both = [](const std::string& label, Trip trip) {
        trip.units = fragment("layout(push_constant) uniform P { float f; } p;");
        go(label + ", push constants", trip);
        trip.units = fragment("layout(location = 3) uniform float f;");
        go(label + ", a loose uniform", trip);
    };
    both("Vulkan's rules", {});
    both("SPIR-V's rules", {.messages = EShMsgSpvRules});
    both("no rules", {.messages = 0, .generates = false});
    both("rules and a target", {.setUp = spirv});
    both("SPIR-V's rules and a target", {.setUp = spirv, .messages = EShMsgSpvRules});
    both("rules and a client", {.setUp = vulkan});
    both("a client and a target", {.setUp = [&](TShader& s) { vulkan(s), spirv(s); }, .messages = 0});
    both("all for Vulkan",
         {.setUp = [&](TShader& s) { input(s, EShClientVulkan), vulkan(s), spirv(s); }, .messages = 0});
    both("all for OpenGL",
         {.setUp = [&](TShader& s) { input(s, EShClientOpenGL), openGl(s), spirv(s); }, .messages = 0});
    both("OpenGL's dialect for Vulkan",
         {.setUp = [&](TShader& s) { input(s, EShClientOpenGL), vulkan(s), spirv(s); }, .messages = 0});
    both("Vulkan's dialect for OpenGL",
         {.setUp = [&](TShader& s) { input(s, EShClientVulkan), openGl(s), spirv(s); }, .messages = 0});
    both("a dialect and a target", {.setUp = [&](TShader& s) { input(s, EShClientVulkan), spirv(s); }, .messages = 0});
    both("OpenGL with Vulkan's rules", {.setUp = [&](TShader& s) { input(s, EShClientOpenGL), openGl(s), spirv(s); }});
    both("OpenGL as source",
         {.setUp = [&](TShader& s) { input(s, EShClientOpenGL), openGl(s); }, .messages = 0, .generates = false});

    for (int stage = 0; stage < EShLangCount; ++stage) {
        const char* layouts[EShLangCount] = {"", "layout(vertices = 3) out;", "layout(triangles) in;",
                                             "layout(points) in; layout(points, max_vertices = 1) out;"};
        layouts[EShLangMesh] = "layout(points, max_vertices = 1, max_primitives = 1) out;";
        const std::string extension = stage >= EShLangTask ? "mesh_shader" : "ray_tracing";
        const std::string text = "#version 460\n#extension GL_EXT_" + extension + " : enable\n" +
                                 (layouts[stage] ? layouts[stage] : "") + "void main() {}";
        go("stage " + std::to_string(stage), {{{static_cast<EShLanguage>(stage), text}}, [&](TShader& s) {
                                                  vulkan(s);
                                                  s.setEnvTarget(EShTargetSpv, EShTargetSpv_1_5);
                                              }});
    }
}

void tourVersions() {
    const std::vector<Unit> bare = {{EShLangVertex, "void main() { double d; }"}};
    const std::vector<Unit> old = {{EShLangVertex, "#version 330\nvoid main() { double d; }"}};
    go("no version", {.units = bare, .messages = 0, .generates = false});
    go("a default version", {.units = bare, .version = 450});
    go("no version at all", {.units = fragment(), .version = 0});
    go("a default that does not exist", {.units = fragment(), .profile = ECompatibilityProfile});
    go("a stated version", {.units = old, .version = 450});
    go("a forced version", {.units = old, .version = 450, .profile = ECoreProfile, .forced = true});
    go("forced without a profile", {.units = old, .version = 450, .forced = true});
    go("an overridden version", {old, [](TShader& s) { s.setOverrideVersion(450); }});
}

void tourStrings() {
    const auto joined = [](const std::string& label, std::vector<const char*> strings, std::vector<int> lengths = {},
                           std::vector<const char*> names = {}) {
        go(label, {fragment(), [&](TShader& s) {
                       s.setStringsWithLengthsAndNames(strings.data(), lengths.empty() ? nullptr : lengths.data(),
                                                       names.empty() ? nullptr : names.data(),
                                                       static_cast<int>(strings.size()));
                   }});
    };
    joined("three strings", {"#version 450\n", "#define AT 3\n", "layout(location = AT) in float f; void main() {}"});
    joined("lengths", {"#version 450\nrest", "", "void main() {}", "rest"}, {13, 0, -1, 0});
    joined("a token in two", {"#version 450\nvoid ma", "in() {}"});
    joined("a group in three", {"#version 450\n#if 0\n", "wrong\n", "#endif\n\nwrong;"});
    joined("an error in the first", {"#version 450\n\nwrong;\n", "void main() {}"});
    joined("an error in the third", {"#version 450\n\n", "\n\n\n", "\nvoid main() { wrong; }"});
    joined("a name for each", {"#version 450\n", "\nvoid main() { wrong; }"}, {}, {"head", "body"});
    joined("a line directive", {"#version 450\n", "#line 40\nwrong;\n", "\n"});
    joined("after a line directive", {"#version 450\n#line 40\n\n", "\n\nwrong;"});
    joined("predefined macros",
           {"#version 450\n", "\n", "\nlayout(location = __FILE__ * 10 + __LINE__) in float f; void main() {}"});
    go("a preamble",
       {fragment("layout(location = AT) in float f;"), [](TShader& s) { s.setPreamble("#define AT 5\n"); }});
    go("a reserved name in a preamble", {fragment(), [](TShader& s) { s.setPreamble("#define GL_OWN 1\n"); }});
    go("an error after a preamble", {fragment("wrong;"), [](TShader& s) { s.setPreamble("\n\n\n"); }});
}

class Includer : public TShader::Includer {
public:
    ~Includer() override { std::cout << "  " << unreleased_ << " unreleased\n"; }

    IncludeResult* includeLocal(const char* name, const char* includer, size_t depth) override {
        std::cout << "  local " << name << " from '" << includer << "' at " << depth << '\n';
        if (name == std::string("outer")) return answer("dir/outer", "#include \"inner\"\n");
        return name == std::string("faulty") ? answer("dir/faulty", "\nwrong;") : nullptr;
    }

    IncludeResult* includeSystem(const char* name, const char* includer, size_t depth) override {
        std::cout << "  system " << name << " from '" << includer << "' at " << depth << '\n';
        return name == std::string("inner") ? answer("sys/inner", "#define AT 6\n") : answer("", "not here");
    }

    void releaseInclude(IncludeResult* result) override {
        unreleased_ -= result ? 1 : 0;
        delete result;
    }

private:
    IncludeResult* answer(const char* name, const char* text) {
        ++unreleased_;
        return new IncludeResult(name, text, std::strlen(text), nullptr);
    }

    int unreleased_ = 0;
};

std::string including(const std::string& name) {
    return "#extension GL_GOOGLE_include_directive : require\n#include " + name + "\nlayout(location = AT) in float f;";
}

void tourIncludes() {
    for (const std::string name : {"\"outer\"", "<inner>", "\"faulty\"", "\"missing\""}) {
        Includer includer;
        go("including " + name, {.units = fragment(including(name)), .includer = &includer});
    }
    go("no includer", {fragment(including("<inner>"))});
    Includer includer;
    go("no extension", {.units = fragment("#include <inner>"), .generates = false});
    go("includes in two stages",
       {.units = {{EShLangVertex, shader(including("<inner>"))}, fragment(including("\"outer\""))[0]},
        .includer = &includer});

    const std::string source = shader("#if N == 2\nlayout(location = N) in float f;\n#else\n#error no\n#endif");
    for (const char* preamble : {"#define N 2\n", "#define N 3\n"}) {
        TShader unit(EShLangFragment);
        const char* text = source.c_str();
        unit.setStrings(&text, 1);
        unit.setPreamble(preamble);
        const auto messages = static_cast<EShMessages>(vulkanRules);
        std::string output;
        if (!unit.preprocess(GetDefaultResources(), 100, ENoProfile, false, false, messages, &output, includer)) {
            std::cout << "not preprocessed" << gist(unit.getInfoLog()) << '\n';
            continue;
        }
        text = output.c_str();
        std::cout << "preprocessed: " << withoutSpace(output) << ' '
                  << unit.parse(GetDefaultResources(), 100, false, messages) << '\n';
    }
}

void tourMessages() {
    const std::vector<Unit> warned = fragment("#extension GL_none_such : warn");
    go("a warning", {warned});
    go("no warnings", {.units = warned, .messages = vulkanRules | EShMsgSuppressWarnings});
    const std::vector<Unit> lax = {
        {EShLangFragment, "#version 310 es\nlayout(location = 0) out vec4 c; void main() {}"}};
    go("no precision", {lax});
    go("relaxed errors", {.units = lax, .messages = vulkanRules | EShMsgRelaxedErrors});
    go("columns", {.units = fragment("", " wrong;"), .messages = vulkanRules | EShMsgDisplayErrorColumn});
    go("uncalled", {fragment("void idle() {}")});
    go("kept uncalled", {.units = fragment("void idle() {}"), .messages = vulkanRules | EShMsgKeepUncalled});
    go("HLSL's offsets", {.units = fragment("layout(binding = 0) uniform U { float a; vec3 b; } u;"),
                          .messages = vulkanRules | EShMsgHlslOffsets});
    for (const unsigned more : {0U, unsigned{EShMsgAST}, unsigned{EShMsgBuiltinSymbolTable}}) {
        go("debug logs", {.units = fragment(), .messages = vulkanRules | more, .then = [](TProgram& program) {
                              TShader& unit = *program.getShaders(EShLangFragment).front();
                              std::cout << "  " << (*unit.getInfoDebugLog() != 0) << (*program.getInfoDebugLog() != 0)
                                        << '\n';
                          }});
    }
}

void tourLinking() {
    const Unit vertex = {EShLangVertex, shader("layout(location = 0) out vec2 uv; layout(location = 1) out vec2 idle;",
                                               "uv = idle = vec2(1);")};
    const auto reading = [](const std::string& inputs, const std::string& value) {
        return fragment(colour + inputs, "colour = vec4(" + value + ");")[0];
    };
    const Unit matching = reading("layout(location = 0) in vec2 uv;", "uv.x");
    const Unit unfed = reading("layout(location = 4) in float more;", "more");
    go("two stages", {{vertex, matching}});
    go("another type", {{vertex, reading("layout(location = 0) in vec3 uv;", "uv.x")}});
    go("an input without an output", {{vertex, unfed}});
    go("the same, validated", {.units = {vertex, unfed}, .messages = vulkanRules | EShMsgValidateCrossStageIO});
    go("trimmed", {.units = {vertex, matching}, .messages = vulkanRules | EShMsgLinkTimeOptimization});
    const Unit caller = fragment("void helper();", "helper();")[0];
    go("two units", {{caller, {EShLangFragment, "#version 450\nvoid helper() {}"}}});
    go("no body", {{caller}});
    go("no main", {{{EShLangFragment, "#version 450\n"}}});
    go("two mains", {{matching, matching}});
    go("nothing", {});
    go("linked again",
       {.units = fragment(), .then = [](TProgram& p) { std::cout << "  " << p.link(EShMsgDefault) << '\n'; }});
    std::cout << "mapped before linking: " << TProgram().mapIO() << TProgram().buildReflection() << '\n';
    go("a name without the source's", {fragment(), [](TShader& s) { s.setEntryPoint("start"); }});
    go("a name for each stage", {{vertex, matching}, [](TShader& s) {
                                     s.setEntryPoint(StageName(s.getStage()));
                                     s.setSourceEntryPoint("main");
                                 }});

    const std::string source =
        shader("layout(local_size_x = 8) in; layout(binding = 1) buffer B { int i; } b;", "b.i = 1;");
    const char* text = source.c_str();
    TShader alone(EShLangCompute);
    alone.setStrings(&text, 1);
    alone.parse(GetDefaultResources(), 100, false, static_cast<EShMessages>(vulkanRules));
    Module module;
    GlslangToSpv(*alone.getIntermediate(), module);
    std::cout << "never linked: " << describe(module) << '\n';
    const size_t size = module.size();
    GlslangToSpv(*alone.getIntermediate(), module);
    std::cout << "generated again: " << module.size() / size << '\n';
}

void tourMapping() {
    const auto mapped = [](const std::string& label, const std::function<void(TShader&)>& more, bool maps = true) {
        go(label, {.units = fragment(resources, useOfResources),
                   .setUp = [&](TShader& s) { s.setAutoMapBindings(true), more(s); },
                   .maps = maps});
    };
    const auto shifts = [](TShader& s) {
        s.setShiftSamplerBinding(10), s.setShiftTextureBinding(20), s.setShiftImageBinding(30);
        s.setShiftUboBinding(40), s.setShiftSsboBinding(50), s.setShiftUavBinding(60);
        s.setShiftBinding(EResCombinedSampler, 70);
    };
    go("no bindings", {fragment(resources, useOfResources)});
    mapped("assigned bindings", [](TShader&) {});
    mapped("shifted bindings", shifts);
    mapped("the same without mapIO", shifts, false);
    mapped("a shift for one set",
           [](TShader& s) { s.setShiftBindingForSet(EResUbo, 5, 1), s.setShiftCbufferBinding(9); });
    mapped("a default set", [](TShader& s) { s.setResourceSetBinding({"3"}); });
    mapped("bindings for each type", [](TShader& s) { s.setBindingsPerResourceType(); });
    mapped("HLSL's kinds", [&](TShader& s) { shifts(s), s.setHlslIoMapping(true); });
    mapped("combined samplers",
           [](TShader& s) { s.setTextureSamplerTransformMode(EShTexSampTransUpgradeTextureRemoveSampler); });

    const std::string tensor =
        "#version 460\n#extension GL_ARM_tensors : enable\nlayout(binding = 1) uniform tensorARM<int, 2> t; void "
        "main() { tensorSizeARM(t, 0); }";
    go("a shifted tensor", {.units = {{EShLangCompute, tensor}},
                            .setUp = [&](TShader& s) { shifts(s), s.setShiftBinding(EResTensor, 80); },
                            .maps = true});

    const std::vector<Unit> pair = {
        {EShLangVertex, shader("in vec4 position; out vec2 uv; uniform A { float a; } a; uniform B { float b; } b;",
                               "uv = position.xy * a.a * b.b;")},
        fragment("in vec2 uv; out vec4 colour; uniform B { float b; } b;", "colour = uv.xyxy * b.b;")[0]};
    const auto all = [](TShader& s) { s.setAutoMapBindings(true), s.setAutoMapLocations(true); };
    go("assigned in two stages", {.units = pair, .setUp = all, .maps = true});
    go("a shift for each stage",
       {.units = pair, .setUp = [&](TShader& s) { all(s), s.setShiftUboBinding(s.getStage() + 1); }, .maps = true});
    go("GLSL's mapper", {.units = pair, .setUp = all, .then = [](TProgram& program) {
                             const std::unique_ptr<TIoMapResolver> resolver(program.getGlslIoResolver(EShLangVertex));
                             const std::unique_ptr<TIoMapper> mapper(GetGlslIoMapper());
                             std::cout << "  " << program.mapIO(resolver.get(), mapper.get()) << '\n';
                         }});
    go("uniforms' locations",
       {.units = fragment(colour + "uniform vec4 a; uniform vec4 b;", "colour = a + b;"),
        .setUp = [&](TShader& s) { all(s), s.setUniformLocationBase(4), s.addUniformLocationOverride("b", 9); },
        .messages = EShMsgSpvRules,
        .maps = true});
}

void tourCode() {
    const auto relax = [](TShader& s) {
        s.setEnvInput(EShSourceGlsl, s.getStage(), EShClientVulkan, 100);
        s.setEnvInputVulkanRulesRelaxed();
    };
    const std::vector<Unit> loose =
        fragment(colour + "uniform vec4 tint; layout(binding = 1) uniform atomic_uint count;",
                 "colour = tint * atomicCounterIncrement(count);");
    go("strict rules", {loose});
    go("relaxed rules",
       {.units = loose, .setUp = [&](TShader& s) { relax(s), s.setAutoMapBindings(true); }, .maps = true});
    go("the relaxed rules' blocks", {loose, [&](TShader& s) {
                                         relax(s);
                                         s.setGlobalUniformBlockName("Globals"), s.setGlobalUniformSet(2),
                                             s.setGlobalUniformBinding(3);
                                         s.setAtomicCounterBlockName("Counters"), s.setAtomicCounterBlockSet(4);
                                     }});
    go("another storage",
       {loose, [&](TShader& s) { relax(s), s.addBlockStorageOverride("gl_DefaultUniformBlock", EbsPushConstant); }});
    go("inverted",
       {{{EShLangVertex, shader("", "gl_Position = vec4(gl_VertexIndex);")}}, [](TShader& s) { s.setInvertY(true); }});
    go("NaN", {fragment(colour, "colour = max(colour, 1.0);"), [](TShader& s) { s.setNanMinMaxClamp(true); }});
    for (const bool terminates : {false, true}) {
        go("discard", {fragment("", "discard;"), [&](TShader& s) {
                           s.setEnvTarget(EShTargetSpv, EShTargetSpv_1_6), s.setDiscardIsTerminate(terminates);
                       }});
    }
    go("without effect", {fragment(), [](TShader& s) {
                              s.setDebugInfo(true), s.setDxPositionW(true), s.setEnhancedMsgs(),
                                  s.setFlattenUniformArrays(true);
                              s.setNoStorageFormat(true), s.setUniqueId(7), s.setEnvTargetHlslFunctionality1();
                          }});

    const char* library = "#version 450\nfloat twice(float x) { return x + x; }";
    TShader unit(EShLangCompute);
    unit.setStrings(&library, 1);
    unit.setCompileOnly();
    unit.parse(GetDefaultResources(), 100, false, static_cast<EShMessages>(vulkanRules));
    Module module;
    SpvOptions options{.compileOnly = true};
    GlslangToSpv(*unit.getIntermediate(), module, &options);
    std::cout << "compile only: " << describe(module) << '\n';
}

void tourSpvOptions() {
    const std::vector<Unit> units =
        fragment(colour + "vec4 helper() { return vec4(1); } // own text", "colour = helper();");
    const auto with = [&](const std::string& label, SpvOptions options, unsigned more = 0,
                          const std::function<void(TShader&)>& setUp = {}) {
        go(label, {.units = units, .setUp = setUp, .messages = vulkanRules | more, .options = options});
    };
    with("the optimizer without an aim", {.disableOptimizer = false});
    with("an aim without the optimizer", {.optimizeSize = true});
    with("for size", {.disableOptimizer = false, .optimizeSize = true});
    with("for performance", {.disableOptimizer = false, .optimizePerformance = true});
    with("stripped", {.stripDebugInfo = true});
    with("stripped and optimized",
         {.stripDebugInfo = true, .disableOptimizer = false, .optimizeSize = true, .validate = true});
    with("lines", {.generateDebugInfo = true});
    with("lines and text", {.generateDebugInfo = true}, EShMsgDebugInfo);
    with("text alone", {}, EShMsgDebugInfo);
    with("described", {.emitNonSemanticShaderDebugInfo = true}, EShMsgDebugInfo);
    with("described with text", {.emitNonSemanticShaderDebugInfo = true, .emitNonSemanticShaderDebugSource = true},
         EShMsgDebugInfo);
    const std::string& source = units[0].text;
    const char* text = source.c_str();
    const char* name = "named.frag";
    with("a named string", {.generateDebugInfo = true}, EShMsgDebugInfo,
         [&](TShader& s) { s.setStringsWithLengthsAndNames(&text, nullptr, &name, 1); });
    with("processes", {.generateDebugInfo = true}, 0, [](TShader& s) {
        s.setEnvTarget(EShTargetSpv, EShTargetSpv_1_3), s.addProcesses({"define-macro A=1", "two"});
    });
    go("a file and a text after linking", {.units = units,
                                           .then =
                                               [](TProgram& program) {
                                                   TShader& unit = *program.getShaders(EShLangFragment).front();
                                                   unit.setSourceFile("given.frag"), unit.addSourceText("given ", 6),
                                                       unit.addSourceText("text and more", 4);
                                               },
                                           .options = {.generateDebugInfo = true}});

    go("outputs", {.units = units,
                   .then =
                       [](TProgram& program) {
                           Module module;
                           GlslangToSpv(*program.getIntermediate(EShLangFragment), module);
                           std::ostringstream listing;
                           spv::Disassemble(listing, module);
                           std::cout << "  " << (listing.str().find("EntryPoint Fragment") != std::string::npos)
                                     << OutputSpvBin(module, "tour.spv")
                                     << (std::ifstream("tour.spv", std::ios::ate | std::ios::binary).tellg() ==
                                         4 * std::ssize(module))
                                     << OutputSpvHex({1, 2}, "tour.h", "words") << '\n';
                           std::ifstream header("tour.h");
                           for (std::string line; std::getline(header, line);)
                               std::cout << (line.starts_with("\t//") ? "" : line + '\n');
                       },
                   .generates = false});
    spv::SpvBuildLogger logger;
    logger.error("e"), logger.warning("w"), logger.missingFunctionality("m"), logger.missingFunctionality("m"),
        logger.tbdFunctionality("t");
    std::cout << logger.getAllMessages();
}

void showReflection(TProgram& program, int options) {
    std::cout << "  built " << program.buildReflection(options) << program.buildReflection(options) << '\n';
    const auto list = [&](const char* title, int count, const TObjectReflection& (TProgram::*get)(int) const) {
        for (int index = 0; index < count; ++index) {
            const TObjectReflection& item = (program.*get)(index);
            std::cout << "  " << title << ' ' << item.name << ' ' << item.offset << ' ' << item.glDefineType << ' '
                      << item.size << ' ' << item.index << ' ' << item.counterIndex << ' ' << item.numMembers << ' '
                      << item.arrayStride << ' ' << item.topLevelArrayStride << ' ' << item.stages << ' '
                      << item.getBinding() << ' ' << program.getReflectionIndex(item.name.c_str()) << ' '
                      << program.getReflectionPipeIOIndex(item.name.c_str(), true) << '\n';
        }
    };
    list("uniform", program.getNumUniformVariables(), &TProgram::getUniform);
    list("block", program.getNumUniformBlocks(), &TProgram::getUniformBlock);
    list("buffer variable", program.getNumBufferVariables(), &TProgram::getBufferVariable);
    list("buffer", program.getNumBufferBlocks(), &TProgram::getBufferBlock);
    list("counter", program.getNumAtomicCounters(), &TProgram::getAtomicCounter);
    list("input", program.getNumPipeInputs(), &TProgram::getPipeInput);
    list("output", program.getNumPipeOutputs(), &TProgram::getPipeOutput);
    std::cout << "  " << program.getUniform(99).size << program.getUniformBlock(-1).name << ' '
              << program.getUniformIndex("none") << ' ' << program.getLocalSize(0) << program.getLocalSize(1) << '\n';
}

void tourReflection() {
    const Unit vertex = {EShLangVertex,
                         shader("layout(location = 0) in vec3 p; layout(binding = 7) uniform V { mat4 m[2]; } v;",
                                "gl_Position = v.m[1] * p.xyzz;")};
    for (const int options :
         {0, EShReflectionSeparateBuffers | EShReflectionAllBlockVariables | EShReflectionBasicArraySuffix}) {
        go("reflection", {.units = {vertex, fragment(resources, useOfResources)[0]},
                          .setUp = [](TShader& s) { s.setAutoMapBindings(true); },
                          .maps = true,
                          .then = [&](TProgram& program) { showReflection(program, options); },
                          .generates = false});
    }
    go("reflection without SPIR-V",
       {.units = {{EShLangCompute, shader("layout(local_size_x = 8) in; layout(binding = 0) uniform atomic_uint count;",
                                          "atomicCounterIncrement(count);")}},
        .messages = 0,
        .then = [](TProgram& program) { showReflection(program, EShReflectionSeparateBuffers); },
        .generates = false});
}

/// The usual way through the C interface.
struct TripInC {
    std::string code;
    std::function<void(glslang_shader_t*)> setUp;
    std::function<void(glslang_input_t&)> adjust;
    std::function<void(glslang_shader_t*)> afterPreprocessing;
    std::function<void(glslang_program_t*)> then;
    glslang_spv_options_t* options = nullptr;
};

std::string outcomeOf(const TripInC& trip) {
    glslang_input_t input = {GLSLANG_SOURCE_GLSL,
                             GLSLANG_STAGE_FRAGMENT,
                             GLSLANG_CLIENT_VULKAN,
                             GLSLANG_TARGET_VULKAN_1_1,
                             GLSLANG_TARGET_SPV,
                             GLSLANG_TARGET_SPV_1_3,
                             trip.code.c_str(),
                             100,
                             GLSLANG_NO_PROFILE,
                             0,
                             0,
                             GLSLANG_MSG_DEFAULT_BIT,
                             glslang_default_resource()};
    if (trip.adjust) trip.adjust(input);
    const std::unique_ptr<glslang_program_t, decltype(&glslang_program_delete)> ownProgram(glslang_program_create(),
                                                                                           glslang_program_delete);
    const std::unique_ptr<glslang_shader_t, decltype(&glslang_shader_delete)> ownShader(glslang_shader_create(&input),
                                                                                        glslang_shader_delete);
    glslang_program_t* program = ownProgram.get();
    glslang_shader_t* unit = ownShader.get();
    if (trip.setUp) trip.setUp(unit);
    if (!glslang_shader_preprocess(unit, &input)) return gist(glslang_shader_get_info_log(unit)) + " not preprocessed";
    if (trip.afterPreprocessing) trip.afterPreprocessing(unit);
    if (!glslang_shader_parse(unit, &input)) return gist(glslang_shader_get_info_log(unit)) + " not parsed";
    glslang_program_add_shader(program, unit);
    if (!glslang_program_link(program, static_cast<int>(vulkanRules)))
        return *glslang_program_get_info_log(program) ? " not linked" : " no reason";
    if (trip.then) trip.then(program);
    if (trip.options) {
        glslang_program_SPIRV_generate_with_options(program, input.stage, trip.options);
    } else {
        glslang_program_SPIRV_generate(program, input.stage);
    }
    Module module(glslang_program_SPIRV_get_size(program));
    glslang_program_SPIRV_get(program, module.data());
    const bool isSame = std::equal(module.begin(), module.end(), glslang_program_SPIRV_get_ptr(program));
    return gist(glslang_shader_get_info_log(unit)) + glslang_shader_get_info_debug_log(unit) +
           glslang_program_get_info_debug_log(program) + " <" + describe(module) + (isSame ? ">" : "> differs") +
           (glslang_program_SPIRV_get_messages(program) ? " with messages" : "");
}

void goInC(const std::string& label, const TripInC& trip) {
    const std::string outcome = outcomeOf(trip);
    std::cout << "C, " << label << ':' << outcome << '\n';
}

void tourIncludesInC() {
    static int unreleased = 0;
    static constexpr auto answer = [](const char* name, const char* text) {
        ++unreleased;
        return new glsl_include_result_t{name, text, std::strlen(text)};
    };
    const glsl_include_callbacks_t callbacks = {
        [](void* context, const char* name, const char* includer, size_t depth) {
            std::cout << "  system " << name << " from '" << includer << "' at " << depth << static_cast<char*>(context)
                      << '\n';
            return name == std::string("inner") ? answer("sys/inner", "#define AT 6\n") : nullptr;
        },
        [](void*, const char* name, const char*, size_t) {
            return name == std::string("outer") ? answer("dir/outer", "#include \"inner\"\n") : nullptr;
        },
        [](void*, glsl_include_result_t* result) {
            delete result;
            return --unreleased;
        }};
    char context[] = " with the context";
    for (const std::string name : {"\"outer\"", "<missing>"}) {
        goInC("including " + name, {.code = shader(including(name)), .adjust = [&](glslang_input_t& input) {
                                        input.callbacks = callbacks, input.callbacks_ctx = context;
                                    }});
    }
    std::cout << "  " << unreleased << " unreleased\n";
    std::ofstream("tour.glsl") << "#define AT 8\n";
    goInC("a file on the disk", {shader(including("\"tour.glsl\""))});
    goInC("the same in brackets", {shader(including("<tour.glsl>"))});
}

void tourC() {
    const std::string plain = shader(colour + "vec4 helper() { return vec4(ONE); } // own text", "colour = helper();");
    const auto define = [](glslang_shader_t* s) { glslang_shader_set_preamble(s, "#define ONE 1\n"); };
    goInC("plain", {plain, define});
    goInC("a mistake", {plain});
    goInC("a directive", {shader("#error no")});
    goInC("no body", {shader("void helper();", "helper();")});
    goInC("a warning", {shader("#extension GL_none_such : warn")});
    goInC("the preprocessed code",
          {.code = plain, .setUp = define, .afterPreprocessing = [](glslang_shader_t* s) {
               std::cout << "  " << withoutSpace(glslang_shader_get_preprocessed_code(s)) << '\n';
               glslang_shader_set_preprocessed_code(s, shader("layout(location = 2) in float other;").c_str());
           }});
    goInC("a name after preprocessing", {.code = shader(), .afterPreprocessing = [](glslang_shader_t* s) {
                                             glslang_shader_set_entry_point(s, "start"),
                                                 glslang_shader_set_source_entry_point(s, "main");
                                         }});
    goInC("a forced version", {.code = "void main() {}", .adjust = [](glslang_input_t& input) {
                                   input.default_version = 450, input.force_default_version_and_profile = 1;
                               }});
    goInC("an overridden version", {"#version 330\nvoid main() { double d; }",
                                    [](glslang_shader_t* s) { glslang_shader_set_glsl_version(s, 450); }});
    goInC("OpenGL", {.code = shader("layout(location = 3) uniform float f;"), .adjust = [](glslang_input_t& input) {
                         input.client = GLSLANG_CLIENT_OPENGL, input.client_version = GLSLANG_TARGET_OPENGL_450;
                         input.target_language_version = GLSLANG_TARGET_SPV_1_0;
                     }});
    goInC("a vertex shader", {shader("", "gl_Position = vec4(gl_VertexIndex);"),
                              [](glslang_shader_t* s) {
                                  glslang_shader_set_invert_y(s, true), glslang_shader_set_entry_point(s, "start"),
                                      glslang_shader_set_source_entry_point(s, "main");
                              },
                              [](glslang_input_t& input) { input.stage = GLSLANG_STAGE_VERTEX; }});

    const auto assign = [](glslang_shader_t* s) {
        const char* set = "2";
        glslang_shader_set_options(s, GLSLANG_SHADER_AUTO_MAP_BINDINGS | GLSLANG_SHADER_AUTO_MAP_LOCATIONS |
                                          GLSLANG_SHADER_BINDINGS_PER_RESOURCE_TYPE);
        glslang_shader_set_resource_set_binding(s, &set, 1);
        glslang_shader_shift_binding(s, GLSLANG_RESOURCE_TYPE_IMAGE, 30);
        glslang_shader_shift_binding_for_set(s, GLSLANG_RESOURCE_TYPE_SSBO, 50, 1);
    };
    goInC("mapped",
          {.code = shader(resources + "in float f;", useOfResources), .setUp = assign, .then = glslang_program_map_io});
    goInC("a mapper",
          {.code = shader("uniform A { float a; } a; out float f;", "f = a.a;"),
           .setUp = assign,
           .then = [](glslang_program_t* program) {
               glslang_resolver_t* resolver = glslang_glsl_resolver_create(program, GLSLANG_STAGE_FRAGMENT);
               glslang_mapper_t* mapper = glslang_glsl_mapper_create();
               std::cout << "  " << glslang_program_map_io_with_resolver_and_mapper(program, resolver, mapper) << '\n';
               glslang_glsl_mapper_delete(mapper);
               glslang_glsl_resolver_delete(resolver);
           }});
    goInC("relaxed rules", {shader(colour + "uniform vec4 tint;", "colour = tint;"), [](glslang_shader_t* s) {
                                glslang_shader_set_options(s, GLSLANG_SHADER_VULKAN_RULES_RELAXED);
                                glslang_shader_set_default_uniform_block_name(s, "Globals");
                                glslang_shader_set_default_uniform_block_set_and_binding(s, 2, 3);
                            }});

    glslang_spv_options_t options = {.optimize_size = true};
    goInC("optimized", {.code = plain, .setUp = define, .options = &options});
    options = {.generate_debug_info = true, .disable_optimizer = true};
    goInC("a file and a text", {.code = shader(),
                                .then =
                                    [](glslang_program_t* program) {
                                        glslang_program_set_source_file(program, GLSLANG_STAGE_FRAGMENT, "given.frag");
                                        glslang_program_add_source_text(program, GLSLANG_STAGE_FRAGMENT, "given text",
                                                                        10);
                                    },
                                .options = &options});
    tourIncludesInC();
}

}  // namespace

int main() {
    for (const auto tour : {tourProcess, tourLimits, tourTargets, tourVersions, tourStrings, tourIncludes, tourMessages,
                            tourLinking, tourMapping, tourCode, tourSpvOptions, tourReflection, tourC}) {
        tour();
    }
    glslang_finalize_process();
    FinalizeProcess();
    return ShFinalize() == 1 ? 0 : 1;
}
