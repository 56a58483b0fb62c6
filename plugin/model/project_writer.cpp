#include "compiler/base/paths.hpp"
#include "plugin/base/json.hpp"
#include "plugin/model/project_file.hpp"
#include "plugin/model/project_keys.hpp"

namespace shaderkiln {
namespace {

/// Leaves out what is not set.
class ObjectWriter {
public:
    explicit ObjectWriter(std::string folder) : folder_(std::move(folder)) {}

    void value(const char* key, const std::string& text) { object_[key] = text; }

    template <typename T>
    void value(const char* key, const std::optional<T>& setting) {
        if (setting) object_[key] = *setting;
    }

    void value(const char* key, const std::optional<DebugLevel>& level) {
        if (level) object_[key] = debugLevelNames[indexOf(*level)];
    }

    void value(const char* key, const std::vector<std::string>& texts) {
        if (!texts.empty()) object_[key] = texts;
    }

    void value(const char* key, const std::vector<VariantOptions>& variants) {
        for (const VariantOptions& variant : variants) {
            ObjectWriter writer(folder_);
            visitVariantKeys(writer, variant);
            object_[key].push_back(writer.take());
        }
    }

    void value(const char* key, const std::vector<Exclusion>& exclusions) {
        for (const Exclusion& exclusion : exclusions) {
            Json tests = Json::object();
            for (const MacroTest& test : exclusion) {
                tests[test.name] = test.value ? Json(*test.value) : test.isDefined ? Json(true) : Json();
            }
            object_[key].push_back(std::move(tests));
        }
    }

    void path(const char* key, const std::string& path) { object_[key] = joinPath(folder_, path); }

    void path(const char* key, const std::optional<std::string>& path) {
        if (path) object_[key] = joinPath(folder_, *path);
    }

    void path(const char* key, const std::vector<std::string>& paths) {
        for (const std::string& path : paths) object_[key].push_back(joinPath(folder_, path));
    }

    void path(const char* key, const std::vector<SourceOptions>& sources) {
        for (const SourceOptions& source : sources) {
            ObjectWriter writer(folder_);
            visitSourceKeys(writer, source);
            const Json object = writer.take();
            object_[key].push_back(object.size() == 1 ? object.front() : object);
        }
    }

    void program(const char* key, const std::optional<std::string>& name) {
        if (name) object_[key] = folderOf(*name).empty() ? *name : joinPath(folder_, *name);
    }

    Json take() { return std::move(object_); }

private:
    const std::string folder_;
    Json object_ = Json::object();
};

}  // namespace

std::string projectText(const std::vector<SourceGroup>& groups) {
    Json programs = Json::array();
    for (const SourceGroup& group : groups) {
        ObjectWriter writer(group.options.folder);
        visitEntryKeys(writer, group);
        programs.push_back(writer.take());
    }
    return jsonText({{"format", projectFormat}, {"programs", std::move(programs)}});
}

}  // namespace shaderkiln
