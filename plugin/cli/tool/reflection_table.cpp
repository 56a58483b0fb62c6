#include "plugin/cli/tool/reflection_table.hpp"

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
    for (const Json& size : variable.value("array", Json::array())) type += size == 0 ? "[]" : '[' + size.dump() + ']';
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

std::string resourceTables(const Json& reflection) {
    Table descriptors({"set", "binding", "name", "type", "descriptor", "count", "stages", "used by"});
    Table pushConstants({"push constants", "offset", "size", "stages"});
    Table members({"member", "type", "offset", "size", "array stride", "matrix stride"});
    for (const Json& set : reflection.at("descriptor_sets")) {
        for (const Json& binding : set.at("bindings")) {
            for (const Json& resource : binding.at("resources")) {
                descriptors.add({cell(set, "set"), cell(binding, "binding"), cell(resource, "name"), typeOf(resource),
                                 cell(resource, "descriptor_type"),
                                 binding.at("count") == 0 ? "any" : cell(binding, "count"), cell(resource, "stages"),
                                 cell(binding, "used_by")});
                addMembers(members, resource, cell(resource, "name"));
            }
        }
    }
    for (const Json& block : reflection.at("push_constants")) {
        pushConstants.add({cell(block, "name"), cell(block, "offset"), cell(block, "size"), cell(block, "stages")});
        addMembers(members, block, cell(block, "name"));
    }
    return descriptors.text() + pushConstants.text() + members.text();
}

std::string moduleTables(const Json& reflection) {
    Table varyings({"stage", "direction", "location", "component", "name", "type", "format"});
    Table captures({"stage", "feedback buffer", "offset", "stride", "name", "type"});
    Table workgroups({"stage", "workgroup size", "specialization ids"});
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
            workgroups.add({stage, cell(module["workgroup"], "size"), cell(module["workgroup"], "specialization_ids")});
        }
    }
    return varyings.text() + captures.text() + workgroups.text();
}

}  // namespace

std::string reflectionTable(const Json& reflection) {
    Table constants({"constant id", "name", "type", "default", "stages"});
    for (const Json& constant : reflection.at("specialization_constants")) {
        constants.add({cell(constant, "id"), cell(constant, "name"), typeOf(constant), cell(constant, "default"),
                       cell(constant, "stages")});
    }
    return resourceTables(reflection) + constants.text() + moduleTables(reflection);
}

}  // namespace shaderkiln
