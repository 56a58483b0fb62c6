#pragma once

#include <functional>
#include <string>
#include <vector>

#include "plugin/emit/outputs/files.hpp"

/// Built programs on the disk.
namespace shaderkiln {

/// Where one of the outputs of the program in `folder` lies.
std::string pathOfOutput(std::string_view folder, std::string_view name);

/// The names of the programs that were built into `output`, in order. The search ends once it has `most`.
std::vector<std::string> findBuiltPrograms(const std::string& output, size_t most = SIZE_MAX);

/// What a build has written, less the full modules of split debug information. Throws `Failure` if a file is missing,
/// or does not have the hash that its name says.
OutputFiles readBuiltProgram(const std::string& folder);

}  // namespace shaderkiln
