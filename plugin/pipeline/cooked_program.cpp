#include "plugin/pipeline/cooked_program.hpp"

#include "depscan/paths.hpp"
#include "plugin/cache/digest.hpp"

namespace shaderkiln {

std::string hashedName(std::string_view bytes, std::string_view extension) {
    return formatText("{}.{}", Digest::of(bytes).hex(), extension);
}

bool isHashedName(std::string_view name) {
    return isDigestText(withoutExtension(name)) && (name.ends_with(".spv") || name.ends_with(".json"));
}

}  // namespace shaderkiln
