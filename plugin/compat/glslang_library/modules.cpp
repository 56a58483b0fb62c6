#include <glslang/SPIRV/disassemble.h>

#include <algorithm>
#include <cstdio>

#include "compiler/compat/spirv_listing.hpp"
#include "compiler/lang/spirv_format.hpp"
#include "plugin/base/system/files.hpp"
#include "plugin/compat/glslang_library/linked_program.hpp"
#include "plugin/compat/glslang_library/text.hpp"

namespace shaderkiln::libglslang {
namespace {

/// For the functions that have no log.
template <typename Step>
bool guardAloud(Step step) {
    Log log;
    const bool succeeded = log.guard([&] {
        step();
        return true;
    });
    if (!succeeded) std::fputs(log.text(), stderr);
    return succeeded;
}

void addOnce(std::vector<std::string>& features, const std::string& feature) {
    if (std::ranges::count(features, feature) == 0) features.push_back(feature);
}

}  // namespace
}  // namespace shaderkiln::libglslang

namespace glslang {

using namespace shaderkiln;
using namespace shaderkiln::libglslang;

void GlslangToSpv(const TIntermediate& intermediate, std::vector<unsigned>& spirv, ::spv::SpvBuildLogger* logger,
                  SpvOptions* options) {
    Log log;
    // Warnings are dropped, because some programs take any message for a failure.
    if (Intermediate::of(intermediate).generate(options ? *options : SpvOptions(), spirv, log)) return;
    if (logger) {
        guardAloud([&] { logger->error(log.text()); });
    } else {
        std::fputs(log.text(), stderr);
    }
}

void GlslangToSpv(const TIntermediate& intermediate, std::vector<unsigned>& spirv, SpvOptions* options) {
    GlslangToSpv(intermediate, spirv, nullptr, options);
}

bool OutputSpvBin(const std::vector<unsigned>& spirv, const char* path) {
    return guardAloud([&] {
        writeFile(path, {reinterpret_cast<const char*>(spirv.data()), std::span(spirv).size_bytes()});
    });
}

bool OutputSpvHex(const std::vector<unsigned>& spirv, const char* path, const char* name) {
    return guardAloud([&] { writeFile(path, glslangHexadecimal(spirv, name ? name : "")); });
}

}  // namespace glslang

namespace spv {

using namespace shaderkiln::libglslang;
using shaderkiln::fail, shaderkiln::formatText, shaderkiln::listSpirv;

void Disassemble(std::ostream& out, const std::vector<unsigned>& spirv) {
    guardAloud([&] {
        if (spirv.size() < shaderkiln::spv::headerWords || spirv[0] != shaderkiln::spv::magicNumber)
            fail("these words are not a SPIR-V module");
        // `<<` would use the stream's locale, which fails if the host has another copy of the C++ runtime.
        const std::string listing = listSpirv(spirv);
        out.write(listing.data(), std::ssize(listing));
    });
}

void SpvBuildLogger::missingFunctionality(const std::string& feature) {
    addOnce(missing_, feature);
}

void SpvBuildLogger::tbdFunctionality(const std::string& feature) {
    addOnce(planned_, feature);
}

std::string SpvBuildLogger::getAllMessages() const {
    std::string text;
    for (const auto& [kind, lines] : {std::pair("TBD functionality", &planned_),
                                      {"Missing functionality", &missing_},
                                      {"warning", &warnings_},
                                      {"error", &errors_}}) {
        for (const std::string& line : *lines) text += formatText("{}: {}\n", kind, line);
    }
    return text;
}

}  // namespace spv
