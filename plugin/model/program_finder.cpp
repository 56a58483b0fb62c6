#include "plugin/model/program_finder.hpp"

#include <algorithm>

#include "compiler/base/paths.hpp"
#include "depscan/shader_name.hpp"
#include "plugin/base/failure.hpp"
#include "plugin/model/module_paths.hpp"

namespace shaderkiln {
namespace {

class ProgramFinder {
public:
    ProgramFinder(const Settings& settings, SourceFiles& files, std::vector<FileMark>& searchedFolders)
        : settings_(settings), files_(files), searchedFolders_(searchedFolders) {}

    std::vector<FoundProgram> find(const SourceGroup& group) {
        std::vector<ProgramSource> files;
        for (const SourceOptions& source : group.sources) {
            if (!isFolder(source.path)) {
                files.push_back(resolveSource(source, settings_, files_));
                continue;
            }
            const auto isStage = [](const OptionValue& value) { return value.option->name == "stage"; };
            if (settings_.stage || std::ranges::any_of(source.options, isStage))
                fail("a stage is for files, and '{}' is a folder", source.path);
            const size_t earlier = programs_.size();
            search(source, "");
            if (programs_.size() == earlier) fail("no shaders (.vert, .frag, .comp, ...) in '{}'", source.path);
            for (FoundProgram& found : std::span(programs_).subspan(earlier)) found.origin = found.root = source.path;
        }

        if (!group.name) {
            const size_t earlier = programs_.size();
            addPrograms(files, "");
            for (auto& [program, origin, root] : std::span(programs_).subspan(earlier)) {
                root = settings_.sourceRoot;
                // The programs' names then matter to nobody, and the files of two folders may have the same.
                if (!settings_.moduleFile.empty())
                    program.name = joinPath(folderBelow(root, program.sources.front()), program.name);
            }
            return std::move(programs_);
        }
        for (const FoundProgram& found : programs_)
            files.insert(files.end(), found.program.sources.begin(), found.program.sources.end());
        if (files.empty()) fail("the program '{}' has no sources", *group.name);
        const bool isOneFolder = group.sources.size() == 1 && !programs_.empty();
        return {{makeProgram(*group.name, std::move(files)), "",
                 isOneFolder ? programs_.front().root : settings_.sourceRoot}};
    }

private:
    /// `prefix` is the folder's path from the one that the user named.
    void search(const SourceOptions& folder, const std::string& prefix) {
        searchedFolders_.push_back(FileMark::of(folder.path));
        std::vector<ProgramSource> sources;
        std::error_code error;
        const std::vector<os::FolderEntry> entries = os::listFolder(folder.path, error);
        if (error) fail("cannot list '{}': {}", folder.path, error.message());
        for (const auto& [name, kind] : entries) {
            if (name.starts_with('.')) continue;
            const SourceOptions inner{joinPath(folder.path, name), folder.options};
            if (kind == os::FileKind::Folder) {
                search(inner, prefix + name + '/');
            } else if (parseShaderName(name) && (kind == os::FileKind::Regular || !isFolder(inner.path))) {
                sources.push_back(resolveSource(inner, settings_, files_));
            }
        }
        addPrograms(sources, prefix);
    }

    void addPrograms(std::span<const ProgramSource> sources, const std::string& prefix) {
        for (Program& program : settings_.single ? oneProgramEach(sources) : groupByStem(sources)) {
            programs_.push_back({{prefix + program.name, std::move(program.sources)}});
        }
    }

    const Settings& settings_;
    SourceFiles& files_;
    std::vector<FileMark>& searchedFolders_;
    std::vector<FoundProgram> programs_;
};

}  // namespace

std::vector<FoundProgram> findPrograms(const SourceGroup& group, const Settings& settings, SourceFiles& files,
                                       std::vector<FileMark>& searchedFolders) {
    return ProgramFinder(settings, files, searchedFolders).find(group);
}

}  // namespace shaderkiln
