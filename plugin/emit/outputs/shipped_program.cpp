#include "plugin/emit/outputs/shipped_program.hpp"

#include <algorithm>
#include <map>

#include "compiler/base/paths.hpp"
#include "plugin/base/json.hpp"
#include "plugin/emit/reflect/reflection_json.hpp"
#include "plugin/emit/reflect/vulkan_values.hpp"

namespace shaderkiln {
namespace {

uint32_t stageFlagOf(const Json& suffix) {
    const std::optional<Stage> stage = stageNamed(suffix.get<std::string>());
    if (!stage) fail("{} is no stage", suffix.dump());
    return vulkanStageFlags({*stage});
}

uint32_t stageFlagsOf(const Json& owner) {
    uint32_t flags = 0;
    for (const Json& suffix : owner.at("stages")) flags |= stageFlagOf(suffix);
    return flags;
}

std::vector<ShippedBinding> bindingsOf(const Json& reflection) {
    std::vector<ShippedBinding> bindings;
    for (const Json& set : reflection.at("descriptor_sets")) {
        for (const Json& binding : set.at("bindings")) {
            // Among aliases, the first that some code uses gives the name.
            const Json& resources = binding.at("resources");
            const auto used = std::find_if(resources.begin(), resources.end(),
                                           [](const Json& resource) { return resource.value("used", true); });
            const Json& namesake = used != resources.end() ? *used : resources.at(0);
            const Json id = binding.value("count_specialization_id", Json(notSpecialized));
            bindings.push_back({set.at("set"), binding.at("binding"),
                                vulkanDescriptorType(binding.at("descriptor_type").get<std::string>()),
                                binding.at("count"), stageFlagsOf(binding), namesake.at("name"),
                                id.is_null() ? specializedByExpression : id.get<uint32_t>()});
        }
    }
    return bindings;
}

std::vector<ShippedVertexInput> vertexInputsOf(const Json& firstModule) {
    if (firstModule.at("stage") != "vert") return {};
    // Inputs that share a location are one attribute, which reaches to the last one's last component.
    std::vector<Json> inputs = firstModule.at("inputs");
    std::ranges::stable_sort(inputs, {}, [](const Json& input) { return input.at("component").get<uint32_t>(); });
    std::map<uint32_t, ShippedVertexInput> byLocation;
    for (const Json& input : inputs) {
        std::optional<NumericType> type = NumericType::parse(input.at("type").get<std::string>());
        if (!type) continue;
        const uint32_t before = std::min(input.at("component").get<uint32_t>(), 3U) / (type->bits == 64 ? 2 : 1);
        type->rows = std::min(4U, type->rows + before);
        const uint32_t columns = type->columns * elementCount(input.value("array", ArrayDimensions()));
        for (uint32_t column = 0; column < columns; ++column) {
            const uint32_t location =
                input.at("location").get<uint32_t>() + column * (type->locations() / type->columns);
            byLocation[location] = {input.at("name"), location, vulkanVertexFormat(*type), type->rows * type->bits / 8};
        }
    }
    std::vector<ShippedVertexInput> ordered;
    for (auto& [location, input] : byLocation) ordered.push_back(std::move(input));
    return ordered;
}

ShippedWorkgroup workgroupOf(const Json& module) {
    ShippedWorkgroup workgroup;
    if (!module.contains("workgroup")) return workgroup;
    for (size_t axis = 0; axis < workgroup.size.size(); ++axis) {
        workgroup.size[axis] = module["workgroup"].at("size").at(axis);
        const Json& id = module["workgroup"].at("specialization_ids").at(axis);
        if (!id.is_null()) workgroup.constantIds[axis] = id;
    }
    return workgroup;
}

std::vector<ShippedTranslation> translationsOf(const Json& module) {
    std::vector<ShippedTranslation> translations;
    if (!module.contains("translations")) return translations;
    for (const auto& item : module["translations"].items()) {
        const Json& described = item.value();
        ShippedTranslation& translation = translations.emplace_back(
            ShippedTranslation{item.key(), described.at("version"), described.at("entry_point")});
        for (const Json& slot : described.at("slots")) {
            translation.slots.push_back({slot.at("name"), slot.at("kind"), slot.at("slot"), slot.at("count"),
                                         slot.value("set", noBinding), slot.value("binding", noBinding),
                                         slot.value("sampler_set", noBinding),
                                         slot.value("sampler_binding", noBinding)});
        }
    }
    return translations;
}

/// All that the reflection has to say.
ShippedVariant interfaceOf(const Json& reflection) {
    ShippedVariant variant{.bindings = bindingsOf(reflection),
                           .vertexInputs = vertexInputsOf(reflection.at("modules").at(0))};
    for (const Json& range : reflection.at("push_constants"))
        variant.pushConstants.push_back({stageFlagsOf(range), range.at("offset"), range.at("size")});
    for (const Json& module : reflection.at("modules")) {
        variant.modules.push_back({.stage = stageFlagOf(module.at("stage")),
                                   .workgroup = workgroupOf(module),
                                   .translations = translationsOf(module)});
    }
    return variant;
}

class ProgramReader {
public:
    explicit ProgramReader(const OutputFiles& files) {
        for (const OutputFile& file : files) files_[file.name] = &file;
    }

    ShippedProgram read() {
        // Each variant is taken as soon as it is parsed, so that the tree of thousands never exists.
        std::vector<ShippedVariant> variants;
        std::string topKey;
        const auto takeVariant = [&](int depth, Json::parse_event_t event, Json& value) {
            if (depth == 1 && event == Json::parse_event_t::key) topKey = value;
            if (depth == 1 && event == Json::parse_event_t::value && topKey == "format")
                requireFormat({{"format", value}}, manifestFormat, manifestName);
            if (depth != 2 || event != Json::parse_event_t::object_end || topKey != "variants") return true;
            variants.push_back(readVariant(value));
            return false;
        };
        const Json manifest = Json::parse(fileAt(manifestName).bytes, takeVariant, true, true);
        requireFormat(manifest, manifestFormat, manifestName);
        ShippedProgram program{manifest.at("name"), std::move(variants)};
        if (!isProgramName(program.name)) fail("'{}' cannot name a program", program.name);
        if (program.variants.empty() || program.variants.size() > variantLimit)
            fail("it has {} variants", program.variants.size());
        return program;
    }

private:
    const OutputFile& fileAt(const Json& name) const {
        const auto found = files_.find(name.get<std::string>());
        if (found == files_.end()) fail("{} is missing", name.dump());
        return *found->second;
    }

    ShippedVariant readVariant(const Json& entry) {
        const OutputFile& reflection = fileAt(entry.at("reflection"));
        const auto [known, isNew] = interfaces_.try_emplace(&reflection);
        if (isNew) known->second = interfaceOf(parseVersionedJson(reflection.bytes, reflectionFormat, reflection.name));

        ShippedVariant variant = known->second;
        variant.name = entry.value("name", "");
        for (const auto& define : entry.at("defines").items())
            variant.defines.push_back({define.key(), define.value()});
        for (size_t index = 0; index < variant.modules.size(); ++index) {
            const Json& listed = entry.at("modules").at(index);
            ShippedModule& module = variant.modules[index];
            module.source = listed.at("source");
            module.code = &fileAt(listed.at("spirv"));
            for (ShippedTranslation& translation : module.translations)
                translation.text = &fileAt(listed.at("translations").at(translation.language));
        }
        return variant;
    }

    std::map<std::string_view, const OutputFile*> files_;
    /// Many variants share their reflection.
    std::map<const OutputFile*, ShippedVariant> interfaces_;
};

}  // namespace

ShippedProgram shippedProgramOf(const OutputFiles& files, std::string_view origin) {
    try {
        return ProgramReader(files).read();
    } catch (const Failure& failure) {
        fail("'{}' is not a whole built program: {}", origin, failure.what());
    } catch (const Json::exception&) {
        fail("'{}' is not a whole built program: its manifest or its reflection is damaged", origin);
    }
}

}  // namespace shaderkiln
