// Setting up, versions and names.

#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/build_info.h>

#include "plugin/compat/glslang_library/text.hpp"

int ShInitialize() {
    return 1;
}

int ShFinalize() {
    return 1;
}

namespace glslang {

bool InitializeProcess() {
    return true;
}

void FinalizeProcess() {}

Version GetVersion() {
    return {GLSLANG_VERSION_MAJOR, GLSLANG_VERSION_MINOR, GLSLANG_VERSION_PATCH, GLSLANG_VERSION_FLAVOR};
}

const char* GetGlslVersionString() {
    static const std::string text = shaderkiln::glslangGlslVersion();
    return text.c_str();
}

const char* GetEsslVersionString() {
    static const std::string text = shaderkiln::glslangEsslVersion();
    return text.c_str();
}

void GetSpirvVersion(std::string& version) {
    version = shaderkiln::glslangSpirvVersion();
}

int GetKhronosToolId() {
    return 8;
}

int GetSpirvGeneratorVersion() {
    return shaderkiln::glslangGeneratorVersion;
}

const char* StageName(EShLanguage stage) {
    constexpr std::array<const char*, EShLangCount> names = {"vertex",
                                                             "tessellation control",
                                                             "tessellation evaluation",
                                                             "geometry",
                                                             "fragment",
                                                             "compute",
                                                             "ray-generation",
                                                             "intersection",
                                                             "any-hit",
                                                             "closest-hit",
                                                             "miss",
                                                             "callable",
                                                             "task",
                                                             "mesh"};
    return stage < EShLangCount ? names[stage] : "unknown stage";
}

const char* ProfileName(EProfile profile) {
    return profile == ENoProfile              ? "none"
           : profile == ECoreProfile          ? "core"
           : profile == ECompatibilityProfile ? "compatibility"
           : profile == EEsProfile            ? "es"
                                              : "unknown profile";
}

}  // namespace glslang
