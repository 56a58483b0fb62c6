#include "plugin/emit/embed/definitions.hpp"

#include <algorithm>
#include <map>

#include "plugin/emit/embed/block_struct.hpp"
#include "plugin/emit/embed/initializers.hpp"

namespace shaderkiln {
namespace {

/// What a definition is about: its kind, which is a namespace in C++, and its name there.
using Subject = std::pair<std::string, std::string>;
using Definitions = std::map<Subject, std::string>;

class VariantDefiner {
public:
    /// In C, every identifier starts with `prefix`.
    VariantDefiner(const ProgramReflection& reflection, const Spelling& spelling, std::string prefix)
        : spelling_(spelling), prefix_(std::move(prefix)) {
        for (const ProgramBinding& binding : reflection.bindings) {
            for (const ReflectedResource& resource : binding.resources) addResource(resource, binding);
        }
        for (const PushConstantRange& range : reflection.pushConstants) addBlocks(range.blocks);
        addBlocks(reflection.shaderRecords);
        addBlocks(reflection.references);
        for (const StageReflection& module : reflection.modules) {
            if (module.workgroup) addWorkgroup(module.stage, *module.workgroup);
        }
        for (const ReflectedSpecializationConstant& constant : reflection.specializationConstants)
            addConstantId(constant);
    }

    Definitions take() { return std::move(definitions_); }

private:
    /// Returns the identifier, and the place for its definition.
    std::pair<std::string, std::string&> declare(const std::string& kind, std::string_view name) {
        const std::string start = spelling_.isC() ? formatText("{}_{}_", prefix_, kind) : "";
        const std::string identifier = scopes_[kind].declare(start + std::string(name));
        return {identifier, definitions_[{kind, identifier.substr(start.size())}]};
    }

    void addConstant(const std::string& kind, std::string_view type, std::string_view name, std::string_view value) {
        const auto [identifier, definition] = declare(kind, name);
        definition = formatText("{} {} {} = {};\n", spelling_.isC() ? "static const" : "inline constexpr", type,
                                identifier, value);
    }

    void addResource(const ReflectedResource& resource, const ProgramBinding& binding) {
        Initializers value(spelling_);
        value.addGroup([&] { value.addBinding(binding, binding.descriptorTypeFor(resource), resource.name); });
        addConstant("bindings", spelling_.type("Binding"), resource.name, value.take());
        if (!resource.members.empty()) addBlock(resource.name, resource.members);
    }

    void addWorkgroup(Stage stage, const ReflectedWorkgroup& workgroup) {
        Initializers value(spelling_);
        value.addGroup([&] { value.addWorkgroup(workgroup); });
        addConstant("workgroups", spelling_.type("Workgroup"), suffixOf(stage), value.take());
    }

    void addConstantId(const ReflectedSpecializationConstant& constant) {
        if (!spelling_.isC())
            return addConstant("constants", "std::uint32_t", constant.name, std::to_string(constant.id));
        // A constant object could not initialize a static table in C.
        const auto [identifier, definition] = declare("constants", constant.name);
        definition = formatText("#define {} {}U\n", identifier, constant.id);
    }

    void addBlock(std::string_view name, std::span<const ReflectedMember> members) {
        const auto [identifier, definition] = declare("blocks", name);
        definition = blockStruct(identifier, members, spelling_, scopes_["blocks"]);
    }

    void addBlocks(std::span<const Shared<ReflectedBlock>> blocks) {
        for (const ReflectedBlock& block : blocks) addBlock(block.name, block.members);
    }

    const Spelling& spelling_;
    const std::string prefix_;
    std::map<std::string, CppScope> scopes_;
    Definitions definitions_;
};

std::string render(const Definitions& definitions, const Spelling& spelling) {
    std::map<std::string, std::string> kinds;
    for (const auto& [subject, definition] : definitions) kinds[subject.first] += definition;
    std::string text;
    for (const auto& [kind, body] : kinds) {
        const bool packed = kind == "blocks";
        text += spelling.isC()
                    ? '\n' + body
                    : formatText("\nnamespace {0} {{\n{1}{2}{3}}}  // namespace {0}\n", kind,
                                 packed ? "#pragma pack(push, 1)\n" : "", body, packed ? "#pragma pack(pop)\n" : "");
    }
    return text;
}

}  // namespace

std::string interfaceDefinitions(const ProgramDescription& program, const Spelling& spelling) {
    const std::string scope = spelling.scopeOf(program.manifest.name);
    Definitions common;
    std::set<Subject> disputed;
    for (const auto& [file, reflection] : program.reflections) {
        for (const auto& [subject, definition] : VariantDefiner(*reflection, spelling, scope).take()) {
            if (common.emplace(subject, definition).first->second != definition) disputed.insert(subject);
        }
    }
    std::erase_if(common, [&](const auto& item) { return disputed.contains(item.first); });

    std::string text = render(common, spelling);
    for (size_t index = 0; index < program.manifest.variants.size() && !disputed.empty(); ++index) {
        const Manifest::Variant& variant = program.manifest.variants[index];
        Definitions own =
            VariantDefiner(program.reflectionOf(variant), spelling, formatText("{}_variant{}", scope, index)).take();
        std::erase_if(own, [&](const auto& item) { return !disputed.contains(item.first); });
        if (own.empty()) continue;
        std::string description = variant.name;
        if (!variant.defines.empty()) appendItem(description, describe(variant.defines), " ");
        text += formatText("\n// {}\n", cppString(description));
        text += spelling.isC() ? render(own, spelling)
                               : formatText("namespace variant{0} {{\n{1}\n}}  // namespace variant{0}\n", index,
                                            render(own, spelling));
    }
    return text;
}

}  // namespace shaderkiln
