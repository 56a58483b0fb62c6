#include "plugin/cli/reflection_table.hpp"

#include <algorithm>
#include <vector>

namespace shaderkiln {
namespace {

using Row = std::vector<std::string>;

class Table {
public:
    explicit Table(Row heading) : rows_{std::move(heading)} {}

    void add(Row row) { rows_.push_back(std::move(row)); }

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

std::string plain(const Json& value) {
    if (value.is_string()) return value.get<std::string>();
    if (!value.is_array()) return value.is_null() ? "-" : value.dump();
    std::string list;
    for (const Json& item : value) appendItem(list, plain(item), " ");
    return list;
}

std::string cell(const Json& object, const char* key) {
    return object.contains(key) ? plain(object[key]) : "";
}

std::string typeOf(const Json& variable) {
    std::string type = cell(variable, "type");
    const Json ids = variable.value("array_specialization_ids", Json::array());
    size_t dimension = 0;
    for (const Json& size : variable.value("array", Json::array())) {
        const bool isConstant = dimension < ids.size() && !ids[dimension].is_null();
        const std::string origin = isConstant ? " from constant " + ids[dimension].dump() : "";
        type += size == 0 ? "[]" : '[' + size.dump() + origin + ']';
        ++dimension;
    }
    return type;
}

void addMembers(Table& table, const Json& owner, const std::string& prefix) {
    for (const Json& member : owner.value("members", Json::array())) {
        const std::string name = prefix + '.' + cell(member, "name");
        table.add({name, typeOf(member), cell(member, "offset"), cell(member, "size"), cell(member, "array_stride"),
                   cell(member, "matrix_stride") + (member.value("row_major", false) ? " row-major" : "")});
        addMembers(table, member, name);
    }
}

std::string countOf(const Json& binding) {
    if (binding.at("count") == 0) return "any";
    return cell(binding, "count") + (binding.contains("count_specialization_id") ? " by default" : "");
}

std::string resourceTables(const Json& reflection) {
    Table descriptors(
        {"set", "binding", "name", "type", "descriptor", "count", "stages", "used by", "access", "format"});
    Table heaps({"heap", "name", "type", "descriptor", "stride", "stages"});
    Table pushConstants({"push constants", "offset", "size", "stages"});
    Table members({"member", "type", "offset", "size", "array stride", "matrix stride"});
    for (const Json& set : reflection.at("descriptor_sets")) {
        for (const Json& binding : set.at("bindings")) {
            for (const Json& resource : binding.at("resources")) {
                descriptors.add({cell(set, "set"), cell(binding, "binding"), cell(resource, "name"), typeOf(resource),
                                 cell(resource, "descriptor_type"), countOf(binding), cell(resource, "stages"),
                                 cell(binding, "used_by"), cell(resource, "access"), cell(resource, "image_format")});
                addMembers(members, resource, cell(resource, "name"));
            }
        }
    }
    for (const Json& block : reflection.at("push_constants")) {
        pushConstants.add({cell(block, "name"), cell(block, "offset"), cell(block, "size"), cell(block, "stages")});
        addMembers(members, block, cell(block, "name"));
    }
    // Reflection that an earlier version has stored lacks these lists.
    for (const Json& array : reflection.value("descriptor_heaps", Json::array())) {
        heaps.add({cell(array, "heap"), cell(array, "name"), typeOf(array), cell(array, "descriptor_type"),
                   cell(array, "stride"), cell(array, "stages")});
        addMembers(members, array, cell(array, "name"));
    }
    const auto blockTable = [&](const char* key, const char* heading) {
        Table blocks({heading, "size", "alignment", "stages"});
        for (const Json& block : reflection.value(key, Json::array())) {
            blocks.add({cell(block, "name"), cell(block, "size"), cell(block, "alignment"), cell(block, "stages")});
            addMembers(members, block, cell(block, "name"));
        }
        return blocks.text();
    };
    const std::string records = blockTable("shader_records", "shader record");
    const std::string references = blockTable("buffer_references", "buffer reference");
    return descriptors.text() + heaps.text() + pushConstants.text() + records + references + members.text();
}

std::string moduleTables(const Json& reflection) {
    Table varyings({"stage", "direction", "location", "component", "name", "type", "format"});
    Table captures({"stage", "feedback buffer", "offset", "stride", "name", "type"});
    Table workgroups({"stage", "workgroup size", "specialization ids", "shared memory"});
    Table needs({"stage", "capabilities", "extensions"});
    for (const Json& module : reflection.at("modules")) {
        const std::string stage = cell(module, "stage");
        for (const auto& [key, direction] : {std::pair("inputs", "in"), std::pair("outputs", "out")}) {
            for (const Json& varying : module.at(key)) {
                varyings.add({stage, direction, cell(varying, "location"), cell(varying, "component"),
                              cell(varying, "name"), typeOf(varying), cell(varying, "format")});
            }
        }
        for (const Json& capture : module.value("transform_feedback", Json::array())) {
            captures.add({stage, cell(capture, "buffer"), cell(capture, "offset"), cell(capture, "stride"),
                          cell(capture, "name"), typeOf(capture)});
        }
        if (module.contains("workgroup")) {
            workgroups.add({stage, cell(module["workgroup"], "size"), cell(module["workgroup"], "specialization_ids"),
                            cell(module, "shared_memory_size")});
        }
        if (module.contains("capabilities"))
            needs.add({stage, cell(module, "capabilities"), cell(module, "extensions")});
    }
    return varyings.text() + captures.text() + workgroups.text() + needs.text();
}

std::string slotTable(const Json& reflection) {
    Table slots({"language", "stage", "kind", "slot", "name", "set", "binding", "sampler's set", "sampler's binding"});
    for (const Json& module : reflection.at("modules")) {
        const Json translations = module.value("translations", Json::object());
        for (const auto& translation : translations.items()) {
            for (const Json& slot : translation.value().at("slots")) {
                slots.add({translation.key(), cell(module, "stage"), cell(slot, "kind"), cell(slot, "slot"),
                           cell(slot, "name"), cell(slot, "set"), cell(slot, "binding"), cell(slot, "sampler_set"),
                           cell(slot, "sampler_binding")});
            }
        }
    }
    return slots.text();
}

}  // namespace

std::string reflectionTable(const Json& reflection) {
    Table constants({"constant id", "name", "type", "default", "stages"});
    for (const Json& constant : reflection.at("specialization_constants")) {
        constants.add({cell(constant, "id"), cell(constant, "name"), typeOf(constant), cell(constant, "default"),
                       cell(constant, "stages")});
    }
    return resourceTables(reflection) + constants.text() + moduleTables(reflection) + slotTable(reflection);
}

}  // namespace shaderkiln
