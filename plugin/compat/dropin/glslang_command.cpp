#include "plugin/compat/dropin/glslang_command.hpp"

#include <array>

#include "compiler/base/paths.hpp"
#include "compiler/lang/language_version.hpp"
#include "depscan/shader_name.hpp"
#include "plugin/base/option_values.hpp"
#include "plugin/base/system/files.hpp"
#include "plugin/base/text.hpp"
#include "plugin/base/version.hpp"
#include "plugin/compat/dropin/common.hpp"
#include "plugin/compat/dropin/glslang_values.hpp"
#include "plugin/compat/glslang_library/include/glslang/build_info.h"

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
    glslang_values::shiftBindings(command.options, resources, arguments);
}

template <void (*read)(CompileOptions&, Arguments&)>
void configure(Command& command, Arguments& arguments) {
    read(command.options, arguments);
}

template <bool QueryOptions::*option>
void reflect(Command& command, Arguments& /*arguments*/) {
    command.query.*option = true;
}

/// The last of these flags wins.
template <bool DebugInfo::*... parts>
void debug(Command& command, Arguments& /*arguments*/) {
    command.options.debugInfo = {.recordsOptions = true};
    ((command.options.debugInfo.*parts = true), ...);
}

void ignore(Command& /*command*/, Arguments& /*arguments*/) {}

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

/// The glslang whose command line and language we follow, after its generator's number.
std::string glslangVersion() {
    return formatText("{}:{}.{}.{}", glslangGeneratorVersion, GLSLANG_VERSION_MAJOR, GLSLANG_VERSION_MINOR,
                      GLSLANG_VERSION_PATCH);
}

/// Builds parse these lines, and some take the text between the second and the third colon.
void showVersion(Command& command, Arguments& /*arguments*/) {
    command.information = formatText(
        "Glslang Version: {}\nESSL Version: {}\nGLSL Version: {}\nSPIR-V Version {}\n"
        "GLSL.std.450 Version 100, Revision 1\nGL_KHR_vulkan_glsl version 100\nARB_GL_gl_spirv version 100\n"
        "Shaderkiln Version: {}\nThis is not glslang, but Shaderkiln with glslang's command line, for GLSL only.\n",
        glslangVersion(), glslangEsslVersion(), glslangGlslVersion(), glslangSpirvVersion(), version);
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
    {"--validate-io", "When linking, require an output for each input that is read.",
     enable<&CompileOptions::requireMatchingOutputs>},
    {"--lto", "When linking, drop the inputs and outputs that nothing reads.", enable<&CompileOptions::trimVaryings>},
    {"--no-link", "Export the functions from a module without an entry point.",
     enable<&CompileOptions::exportFunctions>},
    {"--dump-builtin-symbols", "Print the built-in variables and functions.", set<&Command::printBuiltins>},
    {"-i", "Print the syntax tree.", set<&Command::printTree>},
    {"-H", "Print the SPIR-V; implies -V.", set<&Command::printListing>},
    {"--spirv-dis", "Print the SPIR-V as standard assembly.", set<&Command::printAssembly>},
    {"--spirv-val", "Validate the SPIR-V.", set<&Command::validate>},
    {"--require-validation", "Validate the SPIR-V, and fail if that cannot be done.",
     [](Command& c, Arguments&) { c.validate = c.requireValidation = true; }},

    {"-q", "Print what the linked program uses.", set<&Command::printReflection>},
    {"--reflect-strict-array-suffix", "With -q: name the elements of arrays in blocks.",
     reflect<&QueryOptions::strictArraySuffix>},
    {"--reflect-basic-array-suffix", "With -q: end arrays of basic types in [0].",
     reflect<&QueryOptions::basicArraySuffix>},
    {"--reflect-intermediate-io", "With -q: list inputs and outputs of any first and last stage.",
     reflect<&QueryOptions::intermediateIo>},
    {"--reflect-separate-buffers", "With -q: list buffers apart from uniforms.",
     reflect<&QueryOptions::separateBuffers>},
    {"--reflect-all-block-variables", "With -q: list unused members too.", reflect<&QueryOptions::allBlockVariables>},
    {"--reflect-all-io-variables", "With -q: list unused inputs and outputs too.",
     reflect<&QueryOptions::allIoVariables>},
    {"--reflect-unwrap-io-blocks", "With -q: list the members of inputs and outputs.",
     reflect<&QueryOptions::unwrapIoBlocks>},
    {"--reflect-shared-std140-ubo", "With -q: list shared and std140 uniform blocks whole.",
     reflect<&QueryOptions::wholeUniformBlocks>},
    {"--reflect-shared-std140-ssbo", "With -q: the same for buffers.", reflect<&QueryOptions::wholeBufferBlocks>},

    {"-o <file>", "Write the module there.", [](Command& c, Arguments& a) { c.output = a.value(); }},
    {"-x", "Write the module as hexadecimal words.", set<&Command::hexadecimal>},
    {"--vn <name>, --variable-name <name>", "Write the module as a C array of that name.", setVariableName},
    {"--depfile <file>", "Write a Make rule with the dependencies.",
     [](Command& c, Arguments& a) { c.depfile = a.value(); }},

    {"--stdin", "Read the source from standard input; needs -S.", set<&Command::readStandardInput>},
    {"-S <stage>", "The stage of all the files: vert, frag, ...",
     [](Command& c, Arguments& a) { c.forcedStage = a.require(stageNamed(a.value())); }},
    {"-D<macro[=value]>, --d <macro[=value]>, --define-macro <macro[=value]>", "Define a macro.",
     [](Command& c, Arguments& a) { c.options.macros.push_back(parseDefinition(a.value(), "")); }},
    {"-U<macro>, --u <macro>, --undef-macro <macro>", "Undefine a macro.", undefine},
    {"-I<folder>, -I <folder>", "Search the folder for includes.",
     [](Command& c, Arguments& a) { c.options.includeDirectories.emplace_back(a.value()); }},
    {"-P<text>, --p <text>, --preamble-text <text>", "Read the text right after #version.",
     [](Command& c, Arguments& a) { c.options.preamble.append(a.value()) += '\n'; }},
    {"-d", "A source without #version is desktop GLSL 1.10, not ES 1.00.",
     [](Command& c, Arguments&) { c.options.defaultVersion = {110, Profile::None}; }},
    {"--glsl-version <version>", "Override #version: 450, 310es, ...",
     [](Command& c, Arguments& a) { c.options.forcedVersion = a.require(languageVersionNamed(a.value())); }},
    {"-e <name>, --entry-point <name>", "The entry point's name in the module.",
     [](Command& c, Arguments& a) { c.options.entryPointName = a.value(); }},
    {"--sep <name>, --source-entrypoint <name>", "The entry point's name in the source: main.", setSourceEntryPoint},

    {"-g", "Add lines, the source text and the options.", debug<&DebugInfo::lines>},
    {"-gV", "Add non-semantic debug information.", debug<&DebugInfo::nonSemantic>},
    {"-gVS", "The same, with the source text.", debug<&DebugInfo::nonSemantic, &DebugInfo::nonSemanticSource>},
    {"-g0", "Leave out all debug information, names too.", debug<&DebugInfo::stripNames>},
    {"-O", "Optimize for performance.", optimize<Optimization::Performance>},
    {"-Os", "Optimize for size.", optimize<Optimization::Size>},
    {"-Od", "Do not optimize.", optimize<Optimization::None>},
    {"--disable-pass=<name>", "Optimize without this pass.",
     [](Command& c, Arguments& a) { c.options.optimizer.disabledPasses.add(parsePass(a.value())); }},
    {"--optimizer=<name>", "shaderkiln (the default) or spirv-tools.",
     [](Command& c, Arguments& a) { c.optimizer.choose(a.value()); }},

    {"--aml, --auto-map-locations", "Assign missing locations.", enable<&CompileOptions::autoMapLocations>},
    {"--amb, --auto-map-binding, --auto-map-bindings", "Assign missing bindings.",
     enable<&CompileOptions::autoMapBindings>},
    {"--bindings-per-resource-type", "Number each kind of resource on its own.",
     enable<&CompileOptions::bindingsPerClass>},
    {"--resource-set-binding [stage] <set>, --resource-set-bindings ..., --rsb ...",
     "The set of the resources that state none.", configure<glslang_values::setResourceSet>},
    {"-u<name:location>", "With --aml: that uniform's location.", configure<glslang_values::setUniformLocation>},
    {"--uniform-base <n>", "With --aml: the first location of uniforms.",
     [](Command& c, Arguments& a) { c.options.firstUniformLocation = a.require(parseInteger<uint32_t>(a.value())); }},
    {"--shift-sampler-binding [stage] <n> [set <n> set ...], --shift-sampler-bindings ..., --ssb ...",
     "Shift samplers' bindings, in all sets or in some.", shift<ResourceClass::Sampler>},
    {"--shift-texture-binding [stage] <n>, --shift-texture-bindings ..., --stb ...", "Shift textures' bindings.",
     shift<ResourceClass::Texture>},
    {"--shift-image-binding [stage] <n>, --shift-image-bindings ..., --sib ...", "Shift images' bindings.",
     shift<ResourceClass::Image>},
    {"--shift-ubo-binding [stage] <n>, --shift-ubo-bindings ..., --sub ...",
     "Shift uniform buffers' bindings.", shift<ResourceClass::UniformBuffer>},
    {"--shift-cbuffer-binding [stage] <n>, --shift-cbuffer-bindings ..., --scb ...", "The same.",
     shift<ResourceClass::UniformBuffer>},
    {"--shift-ssbo-binding [stage] <n>, --shift-ssbo-bindings ..., --sbb ...", "Shift storage buffers' bindings.",
     shift<ResourceClass::StorageBuffer>},
    {"--shift-combined-sampler-binding [stage] <n>, --shift-combined-sampler-bindings ..., --scsb ...",
     "Shift combined samplers' bindings.", shift<ResourceClass::CombinedSampler>},
    {"--shift-as-binding [stage] <n>, --shift-as-bindings ..., --sab ...", "Shift acceleration structures' bindings.",
     shift<ResourceClass::AccelerationStructure>},
    {"--shift-uav-binding [stage] <n>, --shift-uav-bindings ..., --suavb ...",
     "With --hlsl-iomap: shift writable images' and buffers' bindings.", shift<ResourceClass::UnorderedAccess>},
    {"--hlsl-iomap, --hlsl-iomapper, --hlsl-iomapping", "Sort resources into kinds as HLSL's registers do.",
     enable<&CompileOptions::hlslResourceClasses>},
    {"--hlsl-offsets", "Pack the members of blocks as HLSL does.", enable<&CompileOptions::hlslOffsets>},
    {"--auto-sampled-textures", "Make textures combined samplers, and remove samplers.",
     enable<&CompileOptions::combineSamplers>},

    {"-R", "Relax Vulkan's rules: accept loose uniforms, atomic counters and gl_VertexID.",
     [](Command& c, Arguments&) { c.options.relaxedRules.enabled = true; }},
    {"--set-default-uniform-block <name> <set> <binding>, --sdub ...", "With -R: the block of the loose uniforms.",
     configure<glslang_values::setDefaultUniformBlock>},
    {"--set-atomic-counter-block <name> <set>, --sacb ...", "With -R: the blocks of the atomic counters.",
     configure<glslang_values::setAtomicCounterBlock>},
    {"--set-block-storage <name> <storage>, --set-block-backing ..., --sbs ...",
     "With -R: make the block uniform, buffer or push_constant.", configure<glslang_values::setBlockStorage>},
    {"--discard-is-terminate", "From SPIR-V 1.6 on, discard ends the invocation.",
     enable<&CompileOptions::discardTerminates>},
    {"--iy, --invert-y", "Negate gl_Position.y.", enable<&CompileOptions::invertY>},
    {"--nan-clamp", "min, max and clamp prefer the operand that is not a NaN.", enable<&CompileOptions::nanClamp>},
    {"--ku, --keep-uncalled", "Keep functions that are never called.", enable<&CompileOptions::keepUncalledFunctions>},

    {"-w, --suppress-warnings", "Suppress warnings.",
     [](Command& c, Arguments&) { c.options.warnings = WarningPolicy::Suppress; }},
    {"-r, --relaxed-errors", "Only warn of a missing extension or default precision.",
     enable<&CompileOptions::downgradesErrors>},
    {"--absolute-path", "Give absolute paths in messages.",
     [](Command& c, Arguments&) { c.places.absolutePath = true; }},
    {"--error-column", "Give columns in messages.", [](Command& c, Arguments&) { c.places.column = true; }},
    {"-s", "Print no messages.", [](Command& c, Arguments&) { c.printLog = false; }},
    {"--quiet", "Do not print the files' names.", [](Command& c, Arguments&) { c.printFileNames = false; }},
    {"-C, --enhanced-msgs", "Accepted: errors always cascade and are worded in full.", ignore},
    {"--relax-set-binding-limits", "Accepted: sets and bindings may always be large.", ignore},
    {"-m, -t", "Accepted: these test glslang itself.", ignore},
    {"--no-storage-format, --nsf, -fhlsl_functionality1", "Accepted: they change nothing for GLSL.", ignore},
    {"--hlsl-dx-position-w, --hlsl-dx9-compatible, --hlsl-enable-16bit-types", "The same.", ignore},

    {"-c", "Print the default resource limits; a .conf file among the inputs sets them.",
     [](Command& c, Arguments&) { c.information = ResourceLimits().text(); }},
    {"-v, --version", "Print the version.", showVersion},
    {"-dumpversion, -dumpfullversion", "Print only the version of glslang that this stands in for.",
     [](Command& c, Arguments&) { c.information = formatText("{}\n", glslangVersion()); }},
    {"-h, --help", "Print this text.", showHelp},

    {"-D, --flatten-uniform-array, --flatten-uniform-arrays, --fua", "", [](Command&, Arguments& a) { a.refuseHlsl(); }},
});
// clang-format on

std::string usage() {
    return "Checks GLSL and compiles it to SPIR-V, with glslang's command line.\n\n"
           "Usage: shaderkiln-glslang [options] file...\n\n"
           "A file's name gives its stage: lit.vert, or lit.vert.glsl. Long options may be in any case.\n\nOptions:\n" +
           describeFlags<Command>(flags);
}

void showHelp(Command& command, Arguments& /*arguments*/) {
    command.information = usage();
}

void checkCombination(const Command& command) {
    const bool generates = command.options.target.isSpirv();
    if (command.readStandardInput && !command.forcedStage) fail("--stdin needs -S");
    if (command.preprocessOnly && command.link) fail("-E cannot be used with -l, -V or -G");
    if (!generates && !command.output.empty()) fail("-o needs -V or -G");
    if (!generates && command.forcedSpirv) fail("a SPIR-V version needs -V or -G");
    if (!generates && command.options.relaxedRules.enabled) fail("-R needs -V");
    if (!command.link && command.printReflection) fail("-q needs -l, -V or -G");
    if (!command.link && command.options.trimVaryings) fail("--lto needs -l, -V or -G");
    if (!command.link && command.options.requireMatchingOutputs) fail("--validate-io needs -l, -V or -G");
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
    applyFlags<Command>(flags, {words, LongFlagCase::Any}, command);
    if (!command.information.empty()) return command;

    Target& target = command.options.target;
    if (command.printListing && !target.isSpirv()) target.api = Api::Vulkan;
    if (command.forcedSpirv) target.spirv = *command.forcedSpirv;
    command.link |= target.isSpirv();
    checkCombination(command);
    // Builds look for a flag in this text, to learn whether they may pass it.
    command.lacksInput = command.inputs.empty() && !command.readStandardInput;
    if (command.lacksInput) command.information = usage();

    if (!command.inputs.empty()) hideCheckoutFolder(command.options, command.inputs.front());
    command.optimizer.settle(command.options);
    return command;
}

}  // namespace shaderkiln
