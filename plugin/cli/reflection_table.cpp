#include "plugin/cli/reflection_table.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "plugin/base/json.hpp"
#include "plugin/emit/reflect/numeric_type.hpp"

namespace shaderkiln {
namespace {

using Row = std::vector<std::string>;

template <typename Value>
std::string cell(const Value& value) {
    if constexpr (std::is_convertible_v<Value, std::string_view>) {
        return std::string(value);
    } else if constexpr (std::is_same_v<Value, Stage>) {
        return std::string(suffixOf(value));
    } else if constexpr (std::is_same_v<Value, std::optional<uint32_t>>) {
        return value ? cell(*value) : "-";
    } else if constexpr (std::is_arithmetic_v<Value>) {
        return std::isfinite(value) ? Json(value).dump() : "-";
    } else {
        std::string list;
        for (const auto& item : value) appendItem(list, cell(item), " ");
        return list;
    }
}

/// Empty where the number does not apply.
std::string cellUnless(uint32_t absent, uint32_t number) {
    return number == absent ? "" : cell(number);
}

class Table {
public:
    explicit Table(Row heading) : rows_{std::move(heading)} {}

    void add(const auto&... values) { rows_.push_back({cell(values)...}); }

    /// Empty if there is only the heading.
    std::string text() const {
        if (rows_.size() == 1) return "";
        std::vector<size_t> widths(rows_.front().size());
        for (const Row& row : rows_) {
            for (size_t column = 0; column < row.size(); ++column)
                widths[column] = std::max(widths[column], row[column].size());
        }
        std::string text = "\n";
        for (const Row& row : rows_) {
            for (size_t column = 0; column < row.size(); ++column)
                text += formatText("  {:{}}", row[column], widths[column]);
            text.erase(text.find_last_not_of(' ') + 1) += '\n';
        }
        return text;
    }

private:
    std::vector<Row> rows_;
};

std::string typeOf(const auto& variable, const ArraySpecialization& ids = {}) {
    std::string type = variable.type;
    for (size_t dimension = 0; dimension < variable.array.size(); ++dimension) {
        const bool isConstant = dimension < ids.size() && ids[dimension];
        const std::string origin = isConstant ? " from constant " + cell(ids[dimension]) : "";
        type += variable.array[dimension] == 0 ? "[]" : '[' + cell(variable.array[dimension]) + origin + ']';
    }
    return type;
}

void addMembers(Table& table, const std::vector<ReflectedMember>& members, const std::string& prefix) {
    for (const ReflectedMember& member : members) {
        const std::string name = prefix + '.' + member.name;
        table.add(name, typeOf(member, member.arrayIds), member.offset, member.size, cellUnless(0, member.arrayStride),
                  cellUnless(0, member.matrixStride) + (member.rowMajor ? " row-major" : ""));
        addMembers(table, member.members, name);
    }
}

std::string countOf(const ProgramBinding& binding) {
    return binding.count == 0 ? "any" : cell(binding.count) + (binding.countIsSpecialized ? " by default" : "");
}

std::string resourceTables(const ProgramReflection& reflection) {
    Table descriptors(
        {"set", "binding", "name", "type", "descriptor", "count", "stages", "used by", "access", "format"});
    Table heaps({"heap", "name", "type", "descriptor", "stride", "stages"});
    Table pushConstants({"push constants", "offset", "size", "stages"});
    Table members({"member", "type", "offset", "size", "array stride", "matrix stride"});
    for (const ProgramBinding& binding : reflection.bindings) {
        for (const Shared<ReflectedResource>& resource : binding.resources) {
            descriptors.add(binding.set, binding.binding, resource.name, typeOf(resource, resource.arrayIds),
                            resource.descriptorType, countOf(binding), resource.stages, binding.usedBy,
                            accessOf(resource), resource.format);
            addMembers(members, resource.members, resource.name);
        }
    }
    for (const PushConstantRange& range : reflection.pushConstants) {
        pushConstants.add(range.blocks.front().name, range.offset, range.size, range.stages);
        addMembers(members, range.members(), range.blocks.front().name);
    }
    for (const Shared<ReflectedResource>& array : reflection.heapArrays) {
        heaps.add(heapOf(array), array.name, typeOf(array, array.arrayIds), array.descriptorType,
                  cellUnless(0, array.heapStride), array.stages);
        addMembers(members, array.members, array.name);
    }
    const auto blockTable = [&](const std::vector<Shared<ReflectedBlock>>& list, const char* heading) {
        Table blocks({heading, "size", "alignment", "stages"});
        for (const Shared<ReflectedBlock>& block : list) {
            blocks.add(block.name, block.size, cellUnless(0, block.alignment), block.stages);
            addMembers(members, block.members, block.name);
        }
        return blocks.text();
    };
    const std::string records = blockTable(reflection.shaderRecords, "shader record");
    const std::string references = blockTable(reflection.references, "buffer reference");
    return descriptors.text() + heaps.text() + pushConstants.text() + records + references + members.text();
}

std::string moduleTables(const ProgramReflection& reflection) {
    Table varyings({"stage", "direction", "location", "component", "name", "type", "format"});
    Table captures({"stage", "feedback buffer", "offset", "stride", "name", "type"});
    Table workgroups({"stage", "workgroup size", "specialization ids", "shared memory"});
    Table needs({"stage", "capabilities", "extensions"});
    Table slots({"language", "stage", "kind", "slot", "name", "set", "binding", "sampler's set", "sampler's binding"});
    const auto place = [](uint32_t number) { return cellUnless(DescriptorPlace::none, number); };
    for (const ProgramModule& module : reflection.modules) {
        const Stage stage = module.stage;
        for (const ReflectedVarying& input : module.inputs) {
            const auto type = stage == Stage::Vertex ? NumericType::parse(input.type) : std::nullopt;
            varyings.add(stage, "in", input.location, input.component, input.name, typeOf(input),
                         type ? type->vertexFormat() : "");
        }
        for (const ReflectedVarying& output : module.outputs)
            varyings.add(stage, "out", output.location, output.component, output.name, typeOf(output), "");
        for (const ReflectedCapture& capture : module.captures)
            captures.add(stage, capture.buffer, capture.offset, capture.stride, capture.name, typeOf(capture));
        if (const std::optional<ReflectedWorkgroup>& workgroup = module.workgroup)
            workgroups.add(stage, workgroup->size, workgroup->specializationIds, workgroup->sharedMemory);
        if (!module.capabilities.empty()) needs.add(stage, module.capabilities, module.extensions);
        for (const ReflectedTranslation& translation : module.translations) {
            for (const ReflectedSlot& slot : translation.slots) {
                slots.add(translation.language, stage, slotKindNames[indexOf(slot.kind)], slot.slot, slot.name,
                          place(slot.place.set), place(slot.place.binding), place(slot.sampler.set),
                          place(slot.sampler.binding));
            }
        }
    }
    return varyings.text() + captures.text() + workgroups.text() + needs.text() + slots.text();
}

std::string requirementsTable(const Requirements& requirements) {
    Table table({"needs", "name", "value"});
    table.add("version", "Vulkan", requirements.version);
    for (const std::string& name : requirements.features) table.add("feature", name, "");
    for (const std::string& name : requirements.extensions) table.add("extension", name, "");
    for (const std::string& name : requirements.unknown) table.add("unknown", name, "");
    for (const DeviceLimit& limit : requirements.limits) table.add("limit", limit.name, limit.values);
    return table.text();
}

}  // namespace

std::string reflectionTable(const ProgramReflection& reflection) {
    Table constants({"constant id", "name", "type", "default", "stages"});
    for (const Shared<ReflectedSpecializationConstant>& constant : reflection.specializationConstants) {
        constants.add(constant.id, constant.name, constant.type,
                      std::visit([](auto value) { return cell(value); }, constant.defaultValue), constant.stages);
    }
    return resourceTables(reflection) + constants.text() + moduleTables(reflection) +
           (reflection.requirements ? requirementsTable(*reflection.requirements) : "");
}

}  // namespace shaderkiln
