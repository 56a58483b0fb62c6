#include "plugin/cli/dropin/glslc_command.hpp"

#include <algorithm>
#include <array>

#include "depscan/paths.hpp"
#include "plugin/cli/dropin/common.hpp"
#include "plugin/support/option_values.hpp"
#include "plugin/support/version.hpp"
#include "plugin/system/files.hpp"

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

template <ResourceClass resources>
void shift(Command& command, Arguments& arguments) {
    shiftBindings(command.options, resources, arguments);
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
     [](Command& c, Arguments& a) { c.options.forcedVersion = a.require(parseLanguageVersion(a.value())); }},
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
     [](Command& c, Arguments& a) { c.optimizesWithTools = namesSpirvTools(a.value()); }},
    {"-fpreserve-bindings", "Keep unused resources when optimizing.",
     [](Command& c, Arguments&) { c.options.optimizer.preserveBindings = true; }},
    {"-g", "Add source-level debug information.", [](Command& c, Arguments&) { c.options.debugInfo.lines = true; }},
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
    {"-finvert-y", "Negate gl_Position.y.", enable<&CompileOptions::invertY>},
    {"-fnan-clamp", "min, max and clamp prefer the operand that is not a NaN.", enable<&CompileOptions::nanClamp>},
    {"-fentry-point=<name>", "Ignored for GLSL, as in glslc.", [](Command&, Arguments&) {}},
    {"-flimit=<settings>", "Set resource limits: \"MaxDrawBuffers 8 ...\".",
     [](Command& c, Arguments& a) { applyLimits(c.options, a.value(), "-flimit"); }},
    {"-flimit-file <file>", "Read resource limits from the file.",
     [](Command& c, Arguments& a) { applyLimits(c.options, readRequiredFile(std::string(a.value())), a.value()); }},

    {"--show-limits", "Print the default resource limits.",
     [](Command& c, Arguments&) { c.information = ResourceLimits().text(); }},
    {"--version", "Print the version.",
     [](Command& c, Arguments&) {
         c.information = formatText("shaderkiln-glslc {}\n\nTarget: SPIR-V 1.0\n", version);
     }},
    {"-h, --help", "Print this text.", showHelp},

    {"-fhlsl<>, -fresource-set-binding, -fuav-binding-base", "", [](Command&, Arguments& a) { a.refuseHlsl(); }},
});
// clang-format on

void showHelp(Command& command, Arguments& /*arguments*/) {
    command.information =
        "Compiles GLSL to SPIR-V, with glslc's command line.\n\n"
        "Usage: shaderkiln-glslc [options] file...\n\nThe file '-' is standard input.\n\nOptions:\n" +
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
    if (extensionOf(path) == "spvasm") fail("'{}' is SPIR-V assembly; spirv-as assembles it", path);
    const std::optional<ShaderName> name = parseShaderName(path);
    inputs.push_back({std::string(path), forcedStage || !name ? forcedStage : name->stage});
}

GlslcCommand parseGlslcCommand(std::span<const std::string_view> words) {
    Command command;
    applyFlags<Command>(flags, words, command);
    if (!command.information.empty()) return command;
    checkCombination(command);

    CompileOptions& options = command.options;
    if (command.forcedSpirv) options.target.spirv = *command.forcedSpirv;
    if (command.product == Product::Dependencies) options.warnings = WarningPolicy::Suppress;
    options.debugInfo.stripNames = options.optimizer.level != Optimization::None && !options.debugInfo.lines;
    if (command.optimizesWithTools) command.toolsOptimization = std::exchange(command.options.optimizer.level, {});
    return command;
}

}  // namespace shaderkiln
