// For a build without SPIRV-Tools.

#include "plugin/build/spirv/validation.hpp"

namespace shaderkiln {
namespace {

class AbsentValidator final : public Validator {
public:
    std::string name() const override { return "no validator"; }
    std::string identity() const override { return spirvToolsVersion(); }
    bool isLinked() const override { return true; }
    bool isPresent() const override { return false; }
    bool knows(const std::string& /*environment*/) const override { return false; }
    Answer check(std::span<const uint32_t> /*module*/, const Rules& /*rules*/) const override {
        return {.log = withoutSpirvTools};
    }
};

}  // namespace

std::string spirvToolsVersion() {
    return "none";
}

std::unique_ptr<Validator> linkedValidator() {
    return std::make_unique<AbsentValidator>();
}

}  // namespace shaderkiln
