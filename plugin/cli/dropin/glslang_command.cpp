#include "plugin/cli/dropin/glslang_command.hpp"

#include <array>

#include "depscan/paths.hpp"
#include "plugin/cli/dropin/common.hpp"
#include "plugin/support/option_values.hpp"
#include "plugin/support/text.hpp"
#include "plugin/support/version.hpp"
#include "plugin/system/files.hpp"

namespace shaderkiln {
namespace {

using Command = GlslangCommand;

template <bool Command::*setting>
void set(Command& command, Arguments& /*arguments*/) {
    command.*setting = true;
}

template <bool CompileOptions::*option>
void enable(Command& command, Arguments& /*arguments*/) {
    command.options.*option = true;
}

template <Api api>
void selectApi(Command& command, Arguments& /*arguments*/) {
    command.options.target.api = api;
}

template <Optimization level>
void optimize(Command& command, Arguments& /*arguments*/) {
    command.options.optimizer.level = level;
}

template <ResourceClass resources>
void shift(Command& command, Arguments& arguments) {
    shiftBindings(command.options, resources, arguments);
}

void setClient(Command& command, Arguments& arguments) {
    if (arguments.value() != "vulkan100" && arguments.value() != "opengl100") arguments.refuseValue();
    command.options.target.api = arguments.value() == "vulkan100" ? Api::Vulkan : Api::OpenGl;
}

void setEnvironment(Command& command, Arguments& arguments) {
    if (const auto spirv = parseMinorVersion(arguments.value(), "spirv", Target::newestSpirv)) {
        command.forcedSpirv = spirv;
    } else {
        command.options.target = arguments.require(parseTargetEnvironment(arguments.value()));
    }
}

void undefine(Command& command, Arguments& arguments) {
    if (!isIdentifier(arguments.value())) arguments.refuseValue();
    command.options.macros.push_back({std::string(arguments.value())});
}

void setVariableName(Command& command, Arguments& arguments) {
    if (!isIdentifier(arguments.value())) fail("'{}' cannot name a C variable", arguments.value());
    command.variableName = arguments.value();
    command.hexadecimal = true;
}

void setSourceEntryPoint(Command& /*command*/, Arguments& arguments) {
    if (arguments.value() != "main") fail("a GLSL source's entry point is 'main'; -e renames it in the module");
}

void setDefaultUniformBlock(Command& command, Arguments& arguments) {
    GatheredBlock& block = command.options.relaxedRules.uniforms;
    block.name = arguments.value();
    block.set = arguments.require(parseInteger<uint32_t>(arguments.takeValue()));
    block.binding = arguments.require(parseInteger<uint32_t>(arguments.takeValue()));
}

void setAtomicCounterBlock(Command& command, Arguments& arguments) {
    GatheredBlock& block = command.options.relaxedRules.counters;
    block.name = arguments.value();
    block.set = arguments.require(parseInteger<uint32_t>(arguments.takeValue()));
}

void setBlockStorage(Command& command, Arguments& arguments) {
    BlockStorage& storage = command.options.relaxedRules.storageByBlock[std::string(arguments.value())];
    const std::string_view word = arguments.takeValue();
    if (word != "uniform" && word != "buffer" && word != "push_constant") arguments.refuseValue();
    using enum BlockStorage;
    storage = word == "uniform" ? Uniform : word == "buffer" ? Buffer : PushConstant;
}

/// Build scripts search these lines for the versions of the languages.
void showVersion(Command& command, Arguments& /*arguments*/) {
    command.information = formatText(
        "Shaderkiln Version: {0}\nESSL Version: OpenGL ES GLSL 3.20 Shaderkiln {0}\n"
        "GLSL Version: 4.60 Shaderkiln {0}\nSPIR-V Version 0x00010{1}00, Revision 1\n"
        "GLSL.std.450 Version 100, Revision 1\nGL_KHR_vulkan_glsl version 100\nARB_GL_gl_spirv version 100\n",
        version, Target::newestSpirv.minor);
}

void showHelp(Command& command, Arguments& arguments);

// clang-format off
constexpr auto flags = std::to_array<Flag<Command>>({
    {"-V, -V100", "Write SPIR-V for Vulkan, to <stage>.spv by default.", selectApi<Api::Vulkan>},
    {"-G, -G100", "Write SPIR-V for OpenGL.", selectApi<Api::OpenGl>},
    {"--client <client>", "vulkan100 is -V, and opengl100 is -G.", setClient},
    {"--target-env <environment>", "vulkan1.0 to vulkan1.4, opengl, or spirv1.0 to spirv1.6.", setEnvironment},
    {"-E", "Only preprocess.", set<&Command::preprocessOnly>},
    {"-l", "Link all the files into one program.", set<&Command::link>},
    {"-i", "Print the syntax tree.", set<&Command::printTree>},
    {"-H", "Print the SPIR-V; implies -V.", set<&Command::printListing>},
    {"--spirv-dis", "Print the SPIR-V as standard assembly.", set<&Command::printAssembly>},
    {"--spirv-val", "Validate the SPIR-V.", set<&Command::validate>},
    {"--require-validation", "Validate the SPIR-V, and fail if that cannot be done.",
     [](Command& c, Arguments&) { c.validate = c.requireValidation = true; }},

    {"-o <file>", "Write the module there.", [](Command& c, Arguments& a) { c.output = a.value(); }},
    {"-x", "Write the module as hexadecimal words.", set<&Command::hexadecimal>},
    {"--vn <name>, --variable-name <name>", "Write the module as a C array of that name.", setVariableName},
    {"--depfile <file>", "Write a Make rule with the dependencies.",
     [](Command& c, Arguments& a) { c.depfile = a.value(); }},

    {"--stdin", "Read the source from standard input; needs -S.", set<&Command::readStandardInput>},
    {"-S <stage>", "The stage of all the files: vert, frag, ...",
     [](Command& c, Arguments& a) { c.forcedStage = a.require(stageNamed(a.value())); }},
    {"-D<macro[=value]>, --D <macro[=value]>, --define-macro <macro[=value]>", "Define a macro.",
     [](Command& c, Arguments& a) { c.options.macros.push_back(parseDefinition(a.value(), "")); }},
    {"-U<macro>, --U <macro>, --undef-macro <macro>", "Undefine a macro.", undefine},
    {"-I<folder>, -I <folder>", "Search the folder for includes.",
     [](Command& c, Arguments& a) { c.options.includeDirectories.emplace_back(a.value()); }},
    {"-P<text>, --P <text>, --preamble-text <text>", "Read the text right after #version.",
     [](Command& c, Arguments& a) { c.options.preamble.append(a.value()) += '\n'; }},
    {"-d", "A source without #version is desktop GLSL 1.10, not ES 1.00.",
     [](Command& c, Arguments&) { c.options.defaultVersion = {110, Profile::None}; }},
    {"--glsl-version <version>", "Override #version: 450, 310es, ...",
     [](Command& c, Arguments& a) { c.options.forcedVersion = a.require(parseLanguageVersion(a.value())); }},
    {"-e <name>, --entry-point <name>", "The entry point's name in the module.",
     [](Command& c, Arguments& a) { c.options.entryPointName = a.value(); }},
    {"--sep <name>, --source-entrypoint <name>", "The entry point's name in the source: main.", setSourceEntryPoint},

    {"-g", "Add lines and the source text.", [](Command& c, Arguments&) { c.options.debugInfo.lines = true; }},
    {"-gV", "Add non-semantic debug information.",
     [](Command& c, Arguments&) { c.options.debugInfo.nonSemantic = true; }},
    {"-gVS", "The same, with the source text.",
     [](Command& c, Arguments&) { c.options.debugInfo.nonSemantic = c.options.debugInfo.nonSemanticSource = true; }},
    {"-g0", "Leave out all debug information, names too.",
     [](Command& c, Arguments&) { c.options.debugInfo = {.stripNames = true}; }},
    {"-O", "Optimize for performance.", optimize<Optimization::Performance>},
    {"-Os", "Optimize for size.", optimize<Optimization::Size>},
    {"-Od", "Do not optimize.", optimize<Optimization::None>},
    {"--disable-pass=<name>", "Optimize without this pass.",
     [](Command& c, Arguments& a) { c.options.optimizer.disabledPasses.add(parsePass(a.value())); }},
    {"--optimizer=<name>", "shaderkiln (the default) or spirv-tools.",
     [](Command& c, Arguments& a) { c.optimizesWithTools = namesSpirvTools(a.value()); }},

    {"--aml, --auto-map-locations", "Assign missing locations.", enable<&CompileOptions::autoMapLocations>},
    {"--amb, --auto-map-binding, --auto-map-bindings", "Assign missing bindings.",
     enable<&CompileOptions::autoMapBindings>},
    {"--shift-sampler-binding [stage] <n>, --shift-sampler-bindings ..., --ssb ...", "Shift samplers' bindings.",
     shift<ResourceClass::Sampler>},
    {"--shift-texture-binding [stage] <n>, --shift-texture-bindings ..., --stb ...", "Shift textures' bindings.",
     shift<ResourceClass::Texture>},
    {"--shift-image-binding [stage] <n>, --shift-image-bindings ..., --sib ...", "Shift images' bindings.",
     shift<ResourceClass::Image>},
    {"--shift-ubo-binding [stage] <n>, --shift-ubo-bindings ..., --shift-UBO-binding ..., --sub ...",
     "Shift uniform buffers' bindings.", shift<ResourceClass::UniformBuffer>},
    {"--shift-cbuffer-binding [stage] <n>, --shift-cbuffer-bindings ..., --scb ...", "The same.",
     shift<ResourceClass::UniformBuffer>},
    {"--shift-ssbo-binding [stage] <n>, --shift-ssbo-bindings ..., --sbb ...", "Shift storage buffers' bindings.",
     shift<ResourceClass::StorageBuffer>},
    {"-R", "Relax Vulkan's rules: accept loose uniforms, atomic counters and gl_VertexID.",
     [](Command& c, Arguments&) { c.options.relaxedRules.enabled = true; }},
    {"--set-default-uniform-block <name> <set> <binding>, --sdub ...", "Under -R, the block of the loose uniforms.",
     setDefaultUniformBlock},
    {"--set-atomic-counter-block <name> <set>, --sacb ...", "Under -R, the blocks of the atomic counters.",
     setAtomicCounterBlock},
    {"--set-block-storage <name> <storage>, --set-block-backing ..., --sbs ...",
     "Under -R, make the block uniform, buffer or push_constant.", setBlockStorage},
    {"--iy, --invert-y", "Negate gl_Position.y.", enable<&CompileOptions::invertY>},
    {"--nan-clamp", "min, max and clamp prefer the operand that is not a NaN.", enable<&CompileOptions::nanClamp>},
    {"--ku, --keep-uncalled", "Keep functions that are never called.", enable<&CompileOptions::keepUncalledFunctions>},

    {"-w, --suppress-warnings", "Suppress warnings.",
     [](Command& c, Arguments&) { c.options.warnings = WarningPolicy::Suppress; }},
    {"-s", "Print no messages.", [](Command& c, Arguments&) { c.printLog = false; }},
    {"--quiet", "Do not print the files' names.", [](Command& c, Arguments&) { c.printFileNames = false; }},
    {"-C, --enhanced-msgs, -t", "Accepted: errors always cascade and are worded in full.", [](Command&, Arguments&) {}},

    {"-c", "Print the default resource limits; a .conf file among the inputs sets them.",
     [](Command& c, Arguments&) { c.information = ResourceLimits().text(); }},
    {"-v, --version", "Print the version.", showVersion},
    {"-h, --help", "Print this text.", showHelp},

    {"-D, --hlsl<>, -fhlsl<>, --shift-uav-binding<>, --suavb", "", [](Command&, Arguments& a) { a.refuseHlsl(); }},
});
// clang-format on

void showHelp(Command& command, Arguments& /*arguments*/) {
    command.information =
        "Checks GLSL and compiles it to SPIR-V, with glslang's command line.\n\n"
        "Usage: shaderkiln-glslang [options] file...\n\n"
        "A file's name gives its stage: lit.vert, or lit.vert.glsl.\n\nOptions:\n" +
        describeFlags<Command>(flags);
}

void checkCombination(const Command& command) {
    const bool generates = command.options.target.isSpirv();
    if (command.inputs.empty() && !command.readStandardInput) fail("no input files (--help shows the usage)");
    if (command.readStandardInput && !command.forcedStage) fail("--stdin needs -S");
    if (command.preprocessOnly && command.link) fail("-E cannot be used with -l, -V or -G");
    if (!generates && !command.output.empty()) fail("-o needs -V or -G");
    if (!generates && command.forcedSpirv) fail("a SPIR-V version needs -V or -G");
    for (const std::string& input : command.inputs) {
        if (!command.forcedStage && !parseShaderName(input)) {
            fail("the name '{}' gives no stage; end it in .vert, .frag, ... or use -S", input);
        }
    }
}

}  // namespace

void GlslangCommand::addInput(std::string_view path) {
    refuseHlslFile(path);
    if (extensionOf(path) == "conf") {
        applyLimits(options, readRequiredFile(std::string(path)), path);
    } else {
        inputs.emplace_back(path);
    }
}

GlslangCommand parseGlslangCommand(std::span<const std::string_view> words) {
    Command command;
    applyFlags<Command>(flags, words, command);
    if (!command.information.empty()) return command;

    Target& target = command.options.target;
    if (command.printListing && !target.isSpirv()) target.api = Api::Vulkan;
    if (command.forcedSpirv) target.spirv = *command.forcedSpirv;
    command.link |= target.isSpirv();
    checkCombination(command);
    if (!command.inputs.empty()) hideCheckoutFolder(command.options, command.inputs.front());
    if (command.optimizesWithTools) command.toolsOptimization = std::exchange(command.options.optimizer.level, {});
    return command;
}

}  // namespace shaderkiln
