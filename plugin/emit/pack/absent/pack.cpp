// For a build without zstd.

#include "plugin/emit/pack/pack.hpp"

#include "plugin/api/loader/format.h"
#include "plugin/base/failure.hpp"

namespace shaderkiln {
namespace {

[[noreturn]] void refusePacks() {
    fail("packs need zstd, and this Shaderkiln was built without it");
}

}  // namespace

void PackWriter::add(OutputFiles /*files*/, std::string_view /*origin*/) {
    refusePacks();
}

bool PackWriter::matches(std::string_view /*pack*/) const {
    refusePacks();
}

std::string PackWriter::write(Workers& /*workers*/) const {
    refusePacks();
}

bool startsLikePack(std::string_view bytes) {
    return bytes.starts_with(std::string_view(KILN_MAGIC, KILN_MAGIC_SIZE));
}

std::vector<UnpackedProgram> unpackPrograms(std::string_view /*pack*/, std::string_view /*path*/) {
    refusePacks();
}

}  // namespace shaderkiln
