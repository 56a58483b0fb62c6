#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "plugin/base/digest.hpp"
#include "plugin/base/workers.hpp"
#include "plugin/emit/outputs/shipped_program.hpp"

namespace shaderkiln {

/// Gathers built programs in one file. Their order, and that of their files, makes no difference.
class PackWriter {
public:
    /// The full modules of split debug information are left out, since a pack is what ships. `origin` names the
    /// program in a `Failure`.
    void add(OutputFiles files, std::string_view origin);

    /// Whether `pack` is whole and holds just these programs. That is much quicker to tell than `write`.
    bool matches(std::string_view pack) const;
    std::string write(Workers& workers) const;

private:
    struct Program {
        OutputFiles files;
        ShippedProgram shipped;
        std::string origin;
    };

    Digest contentHash() const;

    std::map<std::string, Program> programs_;  ///< By name.
};

struct UnpackedProgram {
    std::string name;
    OutputFiles files;
};

bool startsLikePack(std::string_view bytes);

/// In order of their names. Throws `Failure`, in which `path` names the pack, unless every byte is sound.
std::vector<UnpackedProgram> unpackPrograms(std::string_view pack, std::string_view path);

}  // namespace shaderkiln
