#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "plugin/emit/outputs/manifest.hpp"
#include "plugin/model/output_files.hpp"

/// Reading built programs from the disk.
namespace shaderkiln {

/// Where one of the outputs of the program in `folder` lies.
std::string pathOfOutput(std::string_view folder, std::string_view name);

/// Nothing unless `text` is a whole manifest that names only what a build writes.
std::optional<Manifest> manifestOfBuild(std::string_view text);

/// The name of each file that a build with this manifest may have written, and the hashed name that has the same bytes.
std::map<std::string, std::string> filesNamedBy(const Manifest& manifest);

/// The name of the program that a file's text belongs to, or an empty one.
using ProgramOfFile = std::function<std::string(std::string_view text)>;

/// The folders below `output`, in order, that hold a file `fileName` in which `programOf` finds their own name.
std::vector<std::string> findProgramFolders(const std::string& output, std::string_view fileName,
                                            const ProgramOfFile& programOf);

/// Those with a manifest.
std::vector<std::string> findBuiltPrograms(const std::string& output);

/// The same, each with the text of its manifest. This parses none that is as a build writes it, and so may list a
/// program whose manifest is damaged.
std::map<std::string, std::string> readManifestsBelow(const std::string& output);

/// This reads none of the known programs' manifests.
bool hasProgramsBesides(const std::string& output, const std::function<bool(const std::string& name)>& isKnown);

/// What a build has written, less the full modules of split debug information. Throws `Failure` if a file is missing,
/// or does not have the hash that its name says.
OutputFiles readBuiltProgram(const std::string& folder);

}  // namespace shaderkiln
