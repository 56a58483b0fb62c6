#include "plugin/model/project_file.hpp"

#include <algorithm>

#include "compiler/base/paths.hpp"
#include "plugin/base/json.hpp"
#include "plugin/model/project_keys.hpp"

namespace shaderkiln {
namespace {

/// A project is shared between systems, so either slash separates folders on all of them.
void useSlashes(std::string& path) {
    std::ranges::replace(path, '\\', '/');
}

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

    void value(const char* key, std::optional<std::string>& text) {
        const Json* json = find(key);
        if (json != nullptr && !json->is_string()) refuse(key, "a string");
        if (json != nullptr) text = json->get<std::string>();
    }

    void value(const char* key, std::string& required) {
        std::optional<std::string> text;
        value(key, text);
        if (!text) fail("{}: \"{}\" is missing", where_, key);
        required = std::move(*text);
    }

    void value(const char* key, std::optional<bool>& flag) {
        const Json* json = find(key);
        if (json != nullptr && !json->is_boolean()) refuse(key, "true or false");
        if (json != nullptr) flag = json->get<bool>();
    }

    void value(const char* key, std::optional<DebugLevel>& level) {
        const Json* json = find(key);
        if (json == nullptr) return;
        if (json->is_boolean()) level = json->get<bool>() ? DebugLevel::Lines : DebugLevel::None;
        if (json->is_string()) level = debugLevelNamed(json->get<std::string>());
        if (!level) refuse(key, R"(true, false, "none", "lines", "source" or "split")");
    }

    void value(const char* key, std::vector<std::string>& texts) {
        for (const Json& item : list(key, "a list of strings")) {
            if (!item.is_string()) refuse(key, "a list of strings");
            texts.push_back(item.get<std::string>());
        }
    }

    void value(const char* key, std::vector<VariantOptions>& variants) {
        for (const Json& item : list(key, "a list of objects")) {
            ObjectReader reader(item, formatText("{}: variant {}", where_, variants.size() + 1));
            visitVariantKeys(reader, variants.emplace_back());
            reader.finish();
        }
    }

    void value(const char* key, std::vector<Exclusion>& exclusions) {
        constexpr std::string_view expected = R"(a list of objects such as {"FOG": "1", "UV": null})";
        for (const Json& item : list(key, expected)) {
            if (!item.is_object() || item.empty()) refuse(key, expected);
            Exclusion& exclusion = exclusions.emplace_back();
            for (const auto& member : item.items()) {
                const Json& wanted = member.value();
                if (wanted.is_structured()) refuse(key, expected);
                MacroTest& test = exclusion.emplace_back(MacroTest{member.key(), !wanted.is_null() && wanted != false});
                if (wanted.is_string()) test.value = wanted.get<std::string>();
                if (wanted.is_number()) test.value = wanted.dump();
            }
        }
    }

    void path(const char* key, std::string& path) {
        value(key, path);
        useSlashes(path);
    }

    void path(const char* key, std::optional<std::string>& path) {
        value(key, path);
        if (path) useSlashes(*path);
    }

    void path(const char* key, std::vector<std::string>& paths) {
        value(key, paths);
        std::ranges::for_each(paths, useSlashes);
    }

    void path(const char* key, std::vector<SourceOptions>& sources) {
        for (const Json& item : list(key, "a list of strings or objects")) {
            const Json object = item.is_string() ? Json{{"file", item}} : item;
            ObjectReader reader(object, formatText("{}: source {}", where_, sources.size() + 1));
            visitSourceKeys(reader, sources.emplace_back());
            reader.finish();
        }
    }

    void program(const char* key, std::optional<std::string>& name) { path(key, name); }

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
    /// Empty if the key is not there.
    std::span<const Json> list(const char* key, std::string_view expected) {
        const Json* json = find(key);
        if (json == nullptr) return {};
        if (!json->is_array()) refuse(key, expected);
        return json->get_ref<const Json::array_t&>();
    }

    const Json& object_;
    std::string where_;
    std::vector<std::string_view> known_;
};

SourceGroup readEntry(ObjectReader& reader, std::string_view folder) {
    SourceGroup group{.options = {.folder = std::string(folder)}};
    visitEntryKeys(reader, group);
    reader.finish();
    if (group.name == "") group.name.reset();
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
    ObjectReader top(json, path);
    top.find("format");

    Project project{.defaults = {.folder = std::string(folderOf(path))}};
    top.path("output_directory", project.output);
    top.path("pack", project.pack);
    visitOptionKeys(top, project.defaults);
    const Json* programs = top.find("programs");
    top.finish();
    if (programs == nullptr || !programs->is_array() || programs->empty()) top.refuse("programs", "a list of objects");

    for (const Json& program : *programs) {
        ObjectReader reader(program, formatText("{}: program {}", path, project.groups.size() + 1));
        SourceGroup group = readEntry(reader, project.defaults.folder);
        if (group.project && (group.name || !group.sources.empty()))
            reader.refuse("project", "without a name and sources");
        if (!group.project && group.sources.empty()) reader.refuse("sources", "a list of files or folders");
        project.groups.push_back(std::move(group));
    }
    return project;
}

}  // namespace shaderkiln
