#include "plugin/compat/dropin/glslc_command.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "compiler/base/paths.hpp"
#include "compiler/lang/language_version.hpp"
#include "depscan/shader_name.hpp"
#include "plugin/base/option_values.hpp"
#include "plugin/base/system/files.hpp"
#include "plugin/base/version.hpp"
#include "plugin/compat/dropin/common.hpp"

namespace shaderkiln {
namespace {

using Command = GlslcCommand;
using Product = Command::Product;

template <Product product>
void produce(Command& command, Arguments& /*arguments*/) {
    command.product = std::max(command.product, product);
}

template <Optimization level>
void optimize(Command& command, Arguments& /*arguments*/) {
    command.options.optimizer.level = level;
}

template <bool CompileOptions::*option>
void enable(Command& command, Arguments& /*arguments*/) {
    command.options.*option = true;
}

/// Decimal, or with C's prefix for hexadecimal or octal.
uint32_t numberOf(const Arguments& arguments) {
    std::string_view digits = arguments.value();
    const bool isHexadecimal = digits.starts_with("0x") || digits.starts_with("0X");
    if (isHexadecimal) digits.remove_prefix(2);
    uint32_t number = 0;
    const char* end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, number,
                                               isHexadecimal             ? 16
                                               : digits.starts_with('0') ? 8
                                                                         : 10);
    if (error != std::errc() || stop != end) arguments.refuseValue();
    return number;
}

template <ResourceClass resources>
void shift(Command& command, Arguments& arguments) {
    const std::optional<Stage> stage = takeStage(arguments);
    command.options.bindingShifts.push_back({resources, numberOf(arguments), stage});
}

void skipResourceSets(Command& /*command*/, Arguments& arguments) {
    takeStage(arguments);
    skipRegisters(arguments);
}

/// Builds parse the first line for the version of shaderc, whose command line we follow.
void showVersion(Command& command, Arguments& /*arguments*/) {
    command.information = formatText(
        "shaderc v2026.3 compatible\nshaderkiln-glslc {}\n"
        "This is not glslc, but Shaderkiln with glslc's command line, for GLSL only.\n\nTarget: SPIR-V 1.0\n",
        version);
}

void define(Command& command, Arguments& arguments) {
    if (arguments.value().starts_with("GL_")) {
        fail("names beginning with 'GL_' cannot be defined: -D{}", arguments.value());
    }
    command.options.macros.push_back(parseDefinition(arguments.value(), ""));
}

void setFormat(Command& command, Arguments& arguments) {
    const std::string_view name = arguments.value();
    if (name != "bin" && name != "num" && name != "c") arguments.refuseValue();
    using enum Command::Format;
    command.format = name == "bin" ? Binary : name == "num" ? Numbers : CInitializer;
}

void setLanguage(Command& command, Arguments& arguments) {
    if (arguments.value() == "hlsl") fail("'-x hlsl' asks for HLSL, and Shaderkiln compiles only GLSL");
    if (arguments.value() != "glsl") arguments.refuseValue();
    command.forcedGlsl = true;
}

void showHelp(Command& command, Arguments& arguments);

// clang-format off
constexpr auto flags = std::to_array<Flag<Command>>({
    {"-c", "Compile each file to a module of its own.", produce<Product::Module>},
    {"-S", "Write SPIR-V assembly.", produce<Product::Assembly>},
    {"-E", "Only preprocess.", produce<Product::Preprocessed>},
    {"-o <file>, -o<file>", "Write the result there; '-' is standard output.",
     [](Command& c, Arguments& a) { c.output = a.value(); }},
    {"-mfmt=<format>", "Write the module as bin, num (hexadecimal words) or c (an initializer).", setFormat},

    {"-D<macro[=value]>, -D <macro[=value]>", "Define a macro.", define},
    {"-I<folder>, -I <folder>", "Search the folder for includes.",
     [](Command& c, Arguments& a) { c.options.includeDirectories.emplace_back(a.value()); }},
    {"-fshader-stage=<stage>", "The stage of the files that follow: vert, vertex, frag, ...",
     [](Command& c, Arguments& a) { c.forcedStage = a.require(stageNamed(a.value())); }},
    {"-std=<version>", "Override #version: 450core, 310es, ...",
     [](Command& c, Arguments& a) { c.options.forcedVersion = a.require(languageVersionNamed(a.value())); }},
    {"-x <language>, -x<language>", "The language of the files that follow: glsl.", setLanguage},
    {"--target-env=<environment>", "vulkan1.0 (the default) to vulkan1.4, or opengl4.5.",
     [](Command& c, Arguments& a) { c.options.target = a.require(parseTargetEnvironment(a.value())); }},
    {"--target-spv=<version>", "spv1.0 to spv1.6; by default the newest that the environment guarantees.",
     [](Command& c, Arguments& a) {
         c.forcedSpirv = a.require(parseMinorVersion(a.value(), "spv", Target::newestSpirv));
     }},

    {"-O", "Optimize for performance.", optimize<Optimization::Performance>},
    {"-Os", "Optimize for size.", optimize<Optimization::Size>},
    {"-O0", "Do not optimize.", optimize<Optimization::None>},
    {"--disable-pass=<name>", "Optimize without this pass.",
     [](Command& c, Arguments& a) { c.options.optimizer.disabledPasses.add(parsePass(a.value())); }},
    {"--optimizer=<name>", "shaderkiln (the default) or spirv-tools.",
     [](Command& c, Arguments& a) { c.optimizer.choose(a.value()); }},
    {"-fpreserve-bindings", "Keep unused resources when optimizing.",
     [](Command& c, Arguments&) { c.options.optimizer.preserveBindings = true; }},
    {"-fmax-id-bound=<n>", "Fail if an optimized module needs more ids.",
     [](Command& c, Arguments& a) { c.options.maxIdBound = numberOf(a); }},
    {"-g", "Add source-level debug information.", [](Command& c, Arguments&) { c.options.debugInfo.lines = true; }},
    {"-gV", "Add non-semantic debug information, as glslang does.",
     [](Command& c, Arguments&) { c.options.debugInfo.nonSemantic = true; }},
    {"-gVS", "The same, with the source text.",
     [](Command& c, Arguments&) { c.options.debugInfo.nonSemantic = c.options.debugInfo.nonSemanticSource = true; }},
    {"-w", "Suppress warnings.", [](Command& c, Arguments&) { c.options.warnings = WarningPolicy::Suppress; }},
    {"-Werror", "Treat warnings as errors.",
     [](Command& c, Arguments&) {
         if (c.options.warnings != WarningPolicy::Suppress) c.options.warnings = WarningPolicy::AsErrors;
     }},

    {"-M, -MM", "Only print a Make rule with the dependencies.", produce<Product::Dependencies>},
    {"-MD", "Compile, and write that rule to a file.", [](Command& c, Arguments&) { c.writeDepfile = true; }},
    {"-MF <file>", "The file for the rule.", [](Command& c, Arguments& a) { c.depfile = a.value(); }},
    {"-MT <target>", "The rule's target.", [](Command& c, Arguments& a) { c.depfileTarget = a.value(); }},

    {"-fauto-bind-uniforms", "Assign missing bindings.", enable<&CompileOptions::autoMapBindings>},
    {"-fauto-map-locations", "Assign missing locations.", enable<&CompileOptions::autoMapLocations>},
    {"-fsampler-binding-base [stage] <n>", "The first binding of samplers.", shift<ResourceClass::Sampler>},
    {"-ftexture-binding-base [stage] <n>", "The first binding of textures.", shift<ResourceClass::Texture>},
    {"-fimage-binding-base [stage] <n>", "The first binding of images.", shift<ResourceClass::Image>},
    {"-fubo-binding-base [stage] <n>, -fcbuffer-binding-base [stage] <n>", "The first binding of uniform buffers.",
     shift<ResourceClass::UniformBuffer>},
    {"-fssbo-binding-base [stage] <n>", "The first binding of storage buffers.", shift<ResourceClass::StorageBuffer>},
    {"-fuav-binding-base [stage] <n>", "With -fhlsl-iomap: that of writable images and buffers.",
     shift<ResourceClass::UnorderedAccess>},
    {"-fhlsl-iomap", "Sort resources into kinds as HLSL's registers do.", enable<&CompileOptions::hlslResourceClasses>},
    {"-fhlsl-offsets", "Pack the members of blocks as HLSL does.", enable<&CompileOptions::hlslOffsets>},
    {"-fauto-combined-image-sampler", "Make textures combined samplers, and remove samplers.",
     enable<&CompileOptions::combineSamplers>},
    {"-finvert-y", "Negate gl_Position.y.", enable<&CompileOptions::invertY>},
    {"-fnan-clamp", "min, max and clamp prefer the operand that is not a NaN.", enable<&CompileOptions::nanClamp>},
    {"-fentry-point=<name>", "Ignored for GLSL, as in glslc.", [](Command&, Arguments&) {}},
    {"-fhlsl-16bit-types, -fhlsl-functionality1, -fhlsl_functionality1", "The same.", [](Command&, Arguments&) {}},
    {"-fresource-set-binding [stage] <register> <set> <binding> ...", "The same.", skipResourceSets},
    {"-flimit=<settings>", "Set resource limits: \"MaxDrawBuffers 8 ...\".",
     [](Command& c, Arguments& a) { applyLimits(c.options, a.value(), "-flimit"); }},
    {"-flimit-file <file>, -flimit-file<file>", "Read resource limits from the file.",
     [](Command& c, Arguments& a) { applyLimits(c.options, readRequiredFile(std::string(a.value())), a.value()); }},

    {"--show-limits", "Print the default resource limits.",
     [](Command& c, Arguments&) { c.information = ResourceLimits::ofGlslc().text(ResourceLimits::knownToGlslc()); }},
    {"--version", "Print the version.", showVersion},
    {"-h, --help", "Print this text.", showHelp},
});
// clang-format on

void showHelp(Command& command, Arguments& /*arguments*/) {
    command.information =
        "Compiles GLSL to SPIR-V, with glslc's command line.\n\n"
        "Usage: shaderkiln-glslc [options] file...\n\nThe file '-' is standard input, and a .spvasm file is "
        "assembled.\n\nOptions:\n" +
        describeFlags<Command>(flags);
}

void checkCombination(const Command& command) {
    const bool several = command.inputs.size() > 1;
    const bool onlyDependencies = command.product == Product::Dependencies;
    if (command.inputs.empty()) fail("no input files");
    if (several && command.product == Product::LinkedModule) {
        fail("linking several files is not supported; use -c to compile each on its own");
    }
    if (several && !command.output.empty() && command.output != "-") {
        fail("cannot specify -o when generating multiple output files");
    }
    if (command.format && command.product > Product::Module) fail("-mfmt applies only to binary modules");
    if (onlyDependencies && command.writeDepfile) fail("-M and -MD cannot be used together");
    if (!command.depfile.empty() || !command.depfileTarget.empty()) {
        if (!onlyDependencies && !command.writeDepfile) fail("-MF and -MT need -M or -MD");
        if (several) fail("-MF and -MT allow only one input file");
    }
}

}  // namespace

void GlslcCommand::addInput(std::string_view path) {
    if (!forcedGlsl) refuseHlslFile(path);
    const std::optional<ShaderName> name = parseShaderName(path);
    inputs.push_back({std::string(path), forcedStage || !name ? forcedStage : name->stage, forcedStage.has_value(),
                      !forcedStage && extensionOf(path) == "spvasm"});
}

GlslcCommand parseGlslcCommand(std::span<const std::string_view> words) {
    Command command;
    applyFlags<Command>(flags, {words, LongFlagCase::Exact}, command);
    if (!command.information.empty()) return command;
    checkCombination(command);

    CompileOptions& options = command.options;
    if (command.forcedSpirv) options.target.spirv = *command.forcedSpirv;
    if (command.product == Product::Dependencies) options.warnings = WarningPolicy::Suppress;
    stripNamesIfOptimizing(options);
    command.optimizer.settle(command.options);
    return command;
}

}  // namespace shaderkiln
