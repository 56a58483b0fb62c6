#include <algorithm>
#include <map>

#include "depscan/paths.hpp"
#include "plugin/embed/cpp_text.hpp"
#include "plugin/embed/embed.hpp"
#include "plugin/embed/vulkan_values.hpp"
#include "plugin/support/word_list.hpp"

namespace shaderkiln {
namespace {

constexpr std::string_view findVariant = R"(
static bool hasValues(const ::shaders::Variant& variant, std::initializer_list<::shaders::Define> defines) {
    for (const ::shaders::Define& wanted : defines) {
        std::string_view value = ::shaders::Define::undefined;
        for (const ::shaders::Define& own : variant.defines) {
            if (own.name == wanted.name) value = own.value;
        }
        if (value != wanted.value) return false;
    }
    return true;
}

const ::shaders::Variant* findVariant(std::initializer_list<::shaders::Define> defines) {
    for (const ::shaders::Variant& variant : variants) {
        if (hasValues(variant, defines)) return &variant;
    }
    return nullptr;
}

const ::shaders::Variant* findVariant(std::string_view name, std::initializer_list<::shaders::Define> defines) {
    for (const ::shaders::Variant& variant : variants) {
        if (variant.name == name && hasValues(variant, defines)) return &variant;
    }
    return nullptr;
}
)";

/// The constant arrays behind the variants. Equal ones are defined once.
class Tables {
public:
    void define(std::string_view type, std::string_view name, std::string_view items) {
        text_ += formatText("constexpr {} {}[] = {{\n{}}};\n", type, name, indented(items));
    }

    /// The initializer of a `shaders::List` of the type `shaders::<type>`.
    std::string list(std::string_view type, const std::vector<std::string>& items) {
        if (items.empty()) return "{nullptr, 0}";
        std::string lines;
        for (const std::string& item : items) lines += item + ",\n";
        const auto [known, isNew] = names_.try_emplace({type, lines}, formatText("list{}", names_.size()));
        if (isNew) define(formatText("::shaders::{}", type), known->second, lines);
        return formatText("{{{}, {}}}", known->second, items.size());
    }

    const std::string& text() const { return text_; }

private:
    std::string text_;
    std::map<std::pair<std::string_view, std::string>, std::string> names_;
};

std::vector<std::string> defineValues(const Variant& variant) {
    std::vector<std::string> values;
    for (const Define& define : variant.defines) {
        values.push_back(formatText("{{{}, {}}}", cppString(define.name), cppString(define.value)));
    }
    return values;
}

std::vector<std::string> moduleValues(const Program& program, const BuiltVariant& variant) {
    std::vector<std::string> values;
    for (const ProgramSource& source : program.sources) {
        const size_t index = values.size();
        const std::optional<ReflectedWorkgroup>& workgroup = variant.reflection.modules[index].workgroup;
        values.push_back(formatText("{{0x{0:x}, {1}, code{2}, sizeof code{2}, {3}}}", vulkanStageFlags({source.stage}),
                                    cppString(source.path), variant.modules[index],
                                    workgroupValue(workgroup.value_or(ReflectedWorkgroup()))));
    }
    return values;
}

std::vector<std::string> bindingValues(const ProgramReflection& reflection) {
    std::vector<std::string> values;
    for (const auto& [place, binding] : reflection.bindings) {
        const auto used =
            std::ranges::find_if(binding.resources, [](const auto& shared) { return shared.declaration.used; });
        const Shared<ReflectedResource>& namesake = used != binding.resources.end() ? *used : binding.resources.front();
        values.push_back(bindingValue(binding, namesake.declaration, binding.descriptorType));
    }
    return values;
}

std::vector<std::string> pushConstantValues(const ProgramReflection& reflection) {
    std::vector<std::string> values;
    for (const PushConstantRange& range : reflection.pushConstantRanges()) {
        values.push_back(formatText("{{0x{:x}, {}, {}}}", vulkanStageFlags(range.stages), range.offset, range.size));
    }
    return values;
}

std::vector<std::string> vertexInputValues(const StageReflection& firstStage) {
    if (firstStage.stage != Stage::Vertex) return {};
    // Inputs that share a location are one attribute, which reaches to the last one's last component.
    std::vector<ReflectedVarying> inputs = firstStage.inputs;
    std::ranges::stable_sort(inputs, {}, &ReflectedVarying::component);
    std::map<uint32_t, std::string> byLocation;
    for (const ReflectedVarying& input : inputs) {
        std::optional<NumericType> type = NumericType::parse(input.type);
        if (!type) continue;
        type->rows = std::min(4U, type->rows + input.component / (type->bits == 64 ? 2 : 1));
        for (uint32_t column = 0; column < type->columns * elementCount(input.array); ++column) {
            const uint32_t location = input.location + column * (type->locations() / type->columns);
            byLocation[location] = formatText("{{{}, {}, {}, {}}}", cppString(input.name), location,
                                              vulkanVertexFormat(*type), type->rows * type->bits / 8);
        }
    }
    std::vector<std::string> values;
    for (auto& [location, value] : byLocation) values.push_back(std::move(value));
    return values;
}

}  // namespace

std::string embedSource(const Program& program, const BuiltProgram& built) {
    Tables tables;
    for (size_t index = 0; index < built.modules.size(); ++index) {
        tables.define("std::uint32_t", formatText("code{}", index), wordList(built.modules[index], 10, ""));
    }

    std::vector<std::string> variants;
    for (const BuiltVariant& variant : built.variants) {
        const ProgramReflection& reflection = variant.reflection;
        std::string members;
        appendItem(members, tables.list("Define", defineValues(variant.variant)));
        appendItem(members, tables.list("Module", moduleValues(program, variant)));
        appendItem(members, tables.list("Binding", bindingValues(reflection)));
        appendItem(members, tables.list("PushConstantRange", pushConstantValues(reflection)));
        appendItem(members, tables.list("VertexInput", vertexInputValues(reflection.modules.front())));
        appendItem(members, cppString(variant.variant.name));
        variants.push_back('{' + members + '}');
    }
    const std::string allVariants = tables.list("Variant", variants);

    return formatText(
        "// Generated by Shaderkiln. Do not edit.\n#include \"{0}.hpp\"\n\nnamespace {1} {{\nnamespace {{\n\n{2}\n"
        "}}  // namespace\n\nconst ::shaders::List<::shaders::Variant> variants = {3};\n{4}\n"
        "}}  // namespace {1}\n",
        fileNameOf(program.name), embedNamespace(program.name), tables.text(), allVariants, findVariant);
}

}  // namespace shaderkiln
