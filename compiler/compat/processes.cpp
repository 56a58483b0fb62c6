#include "compiler/compat/processes.hpp"

#include "compiler/lang/spirv_instructions.hpp"
#include "compiler/lang/tables.hpp"

namespace shaderkiln {
namespace {

void describeShifts(std::vector<std::string>& processes, const CompileOptions& options, Stage stage) {
    using enum ResourceClass;
    constexpr auto words =
        std::to_array<std::pair<ResourceClass, std::string_view>>({{Sampler, "sampler"},
                                                                   {Texture, "texture"},
                                                                   {Image, "image"},
                                                                   {UniformBuffer, "ubo"},
                                                                   {StorageBuffer, "ssbo"},
                                                                   {UnorderedAccess, "uav"},
                                                                   {CombinedSampler, "combined-sampler"},
                                                                   {AccelerationStructure, "as"}});
    for (const auto& [resources, word] : words) {
        for (const BindingShift& shift : options.bindingShifts) {
            if (shift.resources != resources || shift.stage.value_or(stage) != stage) continue;
            processes.push_back(formatText("shift-{}-binding {}", word, shift.base));
            if (shift.set) processes.back() += formatText(" {}", *shift.set);
        }
    }
}

std::string describeMacro(const MacroOption& macro) {
    if (!macro.value) return "undef-macro " + macro.name;
    return formatText("define-macro {}{}{}", macro.name, macro.value->empty() ? "" : "=", *macro.value);
}

std::vector<std::string> describeProcesses(const CompileOptions& options, Stage stage) {
    std::vector<std::string> processes;
    const auto note = [&](bool applies, std::string text) {
        if (applies) processes.push_back(std::move(text));
    };
    const Target& target = options.target;
    const bool isRenamed = options.entryPointName != "main";
    note(isRenamed, "entry-point " + options.entryPointName);
    std::ranges::transform(options.macros, std::back_inserter(processes), describeMacro);
    for (std::string_view rest = options.preamble; !rest.empty();) {
        const size_t length = std::min(rest.find('\n'), rest.size());
        processes.push_back(formatText("preamble-text{}", rest.substr(0, length)));
        rest.remove_prefix(std::min(length + 1, rest.size()));
    }
    std::ranges::copy(options.debugInfo.processes, std::back_inserter(processes));
    describeShifts(processes, options, stage);
    if (const auto set = options.defaultSets.find(stage); set != options.defaultSets.end()) {
        processes.push_back(formatText("resource-set-binding {}", set->second));
    }
    note(options.autoMapBindings, "auto-map-bindings");
    note(options.autoMapLocations, "auto-map-locations");
    note(options.hlslResourceClasses, "hlsl-iomap");
    note(options.invertY, "invert-y");
    processes.emplace_back(target.isVulkan() ? "client vulkan100" : "client opengl100");
    note(target.hasSpirv(1), formatText("target-env spirv1.{}", target.spirv.minor));
    processes.push_back(target.isVulkan() ? formatText("target-env vulkan1.{}", target.vulkan.minor)
                                          : "target-env opengl");
    note(options.downgradesErrors, "relaxed-errors");
    note(options.warnings == WarningPolicy::Suppress, "suppress-warnings");
    note(options.keepUncalledFunctions, "keep-uncalled");
    processes.emplace_back(isRenamed ? "source-entrypoint main" : "entry-point main");
    note(options.hlslOffsets, "hlsl-offsets");
    return processes;
}

/// An instruction whose last operand is a text, which is cut to what fits.
std::vector<uint32_t> instructionWithText(spv::Op op, std::span<const uint32_t> operands, std::string_view text) {
    text = text.substr(0, std::min(text.find('\0'), 4 * (spv::mostWordsInInstruction - 1 - operands.size()) - 1));
    const size_t start = 1 + operands.size();
    std::vector<uint32_t> words(start + text.size() / 4 + 1);
    words[0] = spv::firstWord(op, words.size());
    std::ranges::copy(operands, words.begin() + 1);
    for (size_t index = 0; index < text.size(); ++index) {
        words[start + index / 4] |= uint32_t{static_cast<unsigned char>(text[index])} << (8 * (index % 4));
    }
    return words;
}

/// The words of the first instruction whose opcode fits.
template <typename Fits>
std::ranges::subrange<std::vector<uint32_t>::iterator> findInstruction(std::vector<uint32_t>& module, Fits fits) {
    for (const spv::InstructionWords instruction : spv::Instructions(module)) {
        const auto start = module.begin() + (instruction.words.data() - module.data());
        if (fits(instruction.op())) return {start, start + std::ssize(instruction.words)};
    }
    return {module.end(), module.end()};
}

void addComments(std::vector<uint32_t>& module, std::span<const std::string> processes) {
    constexpr std::ptrdiff_t wordsBeforeText = 4;
    const auto [source, end] = findInstruction(module, [](spv::Op op) { return op == spv::Op::Source; });
    std::string text;
    for (auto word = source + wordsBeforeText; word != end; ++word) {
        for (uint32_t bytes = *word; bytes != 0; bytes >>= 8U) text += static_cast<char>(bytes & 0xFFU);
    }
    std::string comments;
    for (const std::string& process : processes) comments += formatText("// OpModuleProcessed {}\n", process);
    comments += "#line 1\n";

    const bool fitsInOne = (comments.size() + text.size()) / 4 + wordsBeforeText < spv::mostWordsInInstruction;
    std::vector<uint32_t> words = instructionWithText(spv::Op::Source, {source + 1, source + wordsBeforeText},
                                                      fitsInOne ? comments + text : comments);
    if (!fitsInOne)
        std::ranges::copy(instructionWithText(spv::Op::SourceContinued, {}, text), std::back_inserter(words));
    module.insert(module.erase(source, end), words.begin(), words.end());
}

void addInstructions(std::vector<uint32_t>& module, std::span<const std::string> processes) {
    using enum spv::Op;
    // SPIR-V §2.4: they end the debug section.
    constexpr std::array earlier = {
        Capability, Extension, ExtInstImport,   MemoryModel,     EntryPoint, ExecutionMode, ExecutionModeId,
        String,     Source,    SourceContinued, SourceExtension, Name,       MemberName};
    std::vector<uint32_t> words;
    for (const std::string& process : processes)
        std::ranges::copy(instructionWithText(ModuleProcessed, {}, process), std::back_inserter(words));
    module.insert(findInstruction(module, [&](spv::Op op) { return std::ranges::count(earlier, op) == 0; }).begin(),
                  words.begin(), words.end());
}

}  // namespace

void recordOptions(std::vector<uint32_t>& module, const CompileOptions& options, Stage stage) {
    (options.target.hasSpirv(1) ? addInstructions : addComments)(module, describeProcesses(options, stage));
}

}  // namespace shaderkiln
