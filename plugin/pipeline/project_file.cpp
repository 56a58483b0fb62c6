#include "plugin/pipeline/project_file.hpp"

#include <algorithm>

#include "depscan/paths.hpp"
#include "plugin/support/json.hpp"

namespace shaderkiln {
namespace {

constexpr int projectFormat = 1;

/// Hands out the members of an object, and refuses those that nobody asked for.
class ObjectReader {
public:
    ObjectReader(const Json& object, std::string where) : object_(object), where_(std::move(where)) {
        if (!object.is_object()) fail("{} must be an object", where_);
    }

    const Json* find(const char* key) {
        known_.emplace_back(key);
        return object_.contains(key) ? &object_[key] : nullptr;
    }

    std::optional<std::string> text(const char* key) {
        const Json* value = find(key);
        if (value == nullptr) return std::nullopt;
        if (!value->is_string()) refuse(key, "a string");
        return value->get<std::string>();
    }

    std::optional<bool> flag(const char* key) {
        const Json* value = find(key);
        if (value == nullptr) return std::nullopt;
        if (!value->is_boolean()) refuse(key, "true or false");
        return value->get<bool>();
    }

    std::vector<std::string> texts(const char* key) {
        const Json* value = find(key);
        if (value == nullptr) return {};
        const auto isString = [](const Json& item) { return item.is_string(); };
        if (!value->is_array() || !std::all_of(value->begin(), value->end(), isString))
            refuse(key, "a list of strings");
        return value->get<std::vector<std::string>>();
    }

    /// A project is shared between systems, so either slash separates folders on all of them.
    std::optional<std::string> path(const char* key) {
        std::optional<std::string> value = text(key);
        if (value) std::ranges::replace(*value, '\\', '/');
        return value;
    }

    std::vector<std::string> paths(const char* key) {
        std::vector<std::string> list = texts(key);
        for (std::string& path : list) std::ranges::replace(path, '\\', '/');
        return list;
    }

    [[noreturn]] void refuse(std::string_view key, std::string_view expected) const {
        fail("{}: \"{}\" must be {}", where_, key, expected);
    }

    void finish() const {
        for (const auto& member : object_.items()) {
            if (std::ranges::count(known_, member.key()) != 0) continue;
            std::string keys;
            for (const std::string_view key : known_) appendItem(keys, key);
            fail("{}: unknown key \"{}\"; the keys here are {}", where_, member.key(), keys);
        }
    }

private:
    const Json& object_;
    std::string where_;
    std::vector<std::string_view> known_;
};

OptionSet readOptions(ObjectReader& reader, std::string_view folder) {
    return {.folder = std::string(folder),
            .includeDirectories = reader.paths("include_directories"),
            .defines = reader.texts("defines"),
            .permutations = reader.texts("permutations"),
            .targetEnvironment = reader.text("target_env"),
            .optimize = reader.text("optimize"),
            .debugInfo = reader.flag("debug_info"),
            .warningsAsErrors = reader.flag("warnings_as_errors"),
            .validate = reader.flag("validate"),
            .requireValidation = reader.flag("require_validation"),
            .validator = reader.path("spirv_val"),
            .embed = reader.flag("embed")};
}

SourceGroup readEntry(ObjectReader& reader, std::string_view folder) {
    SourceGroup group{reader.text("name").value_or(""), reader.paths("sources"), readOptions(reader, folder)};
    reader.finish();
    return group;
}

}  // namespace

SourceGroup parseEntry(std::string_view text, const std::string& origin) {
    const Json json = parseJson(text, origin);
    ObjectReader reader(json, origin);
    return readEntry(reader, "");
}

Project parseProject(std::string_view text, const std::string& path) {
    const Json json = parseVersionedJson(text, projectFormat, path);
    const std::string_view folder = folderOf(path);
    ObjectReader top(json, path);
    top.find("format");

    Project project;
    if (const std::optional<std::string> output = top.path("output_directory"))
        project.output = joinPath(folder, *output);
    project.defaults = readOptions(top, folder);
    const Json* programs = top.find("programs");
    top.finish();
    if (programs == nullptr || !programs->is_array() || programs->empty()) top.refuse("programs", "a list of objects");

    for (const Json& program : *programs) {
        ObjectReader reader(program, formatText("{}: program {}", path, project.groups.size() + 1));
        SourceGroup group = readEntry(reader, folder);
        if (group.paths.empty()) reader.refuse("sources", "a list of files or folders");
        project.groups.push_back(std::move(group));
    }
    return project;
}

}  // namespace shaderkiln
