// For a build without zstd.

#include "plugin/api/loader/unpack.hpp"

#include "plugin/base/failure.hpp"

namespace shaderkiln {

std::vector<UnpackedProgram> unpackPrograms(std::string_view /*pack*/, std::string_view /*path*/) {
    fail("packs need zstd, and this Shaderkiln was built without it");
}

}  // namespace shaderkiln
