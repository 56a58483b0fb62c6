#include <thread>

#include "compiler/base/paths.hpp"
#include "plugin/api/loader/unpack.hpp"
#include "plugin/base/system/os.hpp"
#include "plugin/cli/commands.hpp"
#include "plugin/emit/outputs/built_folder.hpp"
#include "plugin/emit/pack/pack.hpp"

namespace shaderkiln {
namespace {

/// The programs at or below `folder`.
std::vector<std::string> programFoldersIn(const std::string& folder) {
    if (exists(joinPath(folder, manifestName))) return {folder};
    std::vector<std::string> folders;
    for (const std::string& name : findBuiltPrograms(folder)) folders.push_back(joinPath(folder, name));
    if (folders.empty()) fail("'{}' is neither a built program nor an output folder; build first", folder);
    return folders;
}

}  // namespace

bool updatePack(const std::string& path, std::span<const std::string> folders, PackMode mode, Workers& workers) {
    PackWriter writer;
    for (const std::string& folder : folders) writer.add(readBuiltProgram(folder), folder);
    if (writer.matches(readFile(path).bytes)) return false;
    if (mode == PackMode::Write) {
        createFolders(std::string(folderOf(path)));
        writeFile(path, writer.write(workers));
    }
    return true;
}

ExitStatus PackCommand::run() const {
    std::vector<std::string> programs;
    for (const std::string& folder : folders) {
        for (std::string& program : programFoldersIn(folder)) programs.push_back(std::move(program));
    }
    Workers workers(std::thread::hardware_concurrency());
    updatePack(output, programs, PackMode::Write, workers);
    if (!rule.stamp.empty()) {
        std::set<std::string> prerequisites;
        for (const std::string& program : programs)
            prerequisites.insert(trackablePath(joinPath(program, manifestName)));
        rule.trackOutput(output, prerequisites);
        rule.write(prerequisites);
    }
    return ExitStatus::Done;
}

ExitStatus UnpackCommand::run() const {
    std::vector<UnpackedProgram> programs = unpackPrograms(readRequiredFile(pack), pack);
    std::set<std::string> flatFiles;
    for (const UnpackedProgram& program : programs) {
        for (const OutputFile& file : program.files) {
            if (file.name.starts_with(flatPrefix))
                flatFiles.insert(pathOfOutput(joinPath(output, program.name), file.name));
        }
    }
    for (UnpackedProgram& program : programs) {
        const Destination destination{joinPath(output, program.name)};
        createFolders(destination.folder);
        const os::FolderLock lock(destination.folder);
        const ProgramOutputs cooked{.files = std::move(program.files)};
        OutputChanges(cooked, destination, flatFiles).apply();
    }
    return ExitStatus::Done;
}

}  // namespace shaderkiln
