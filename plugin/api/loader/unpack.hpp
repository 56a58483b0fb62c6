#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "plugin/emit/pack/format.h"
#include "plugin/model/output_files.hpp"

/// The tools read packs with the engines' loader, so that there is one reader of the format.
namespace shaderkiln {

struct UnpackedProgram {
    std::string name;
    OutputFiles files;
};

inline bool startsLikePack(std::string_view bytes) {
    return bytes.starts_with(KILN_MAGIC);
}

/// In order of their names. Throws `Failure`, in which `path` names the pack, unless every byte is sound.
std::vector<UnpackedProgram> unpackPrograms(std::string_view pack, std::string_view path);

}  // namespace shaderkiln
