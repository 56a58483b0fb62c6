#include <cstring>

#include "compiler/base/format.hpp"
#include "plugin/build/spirv/tools_log.hpp"
#include "plugin/build/spirv/validation.hpp"

namespace shaderkiln {
namespace {

class LinkedValidator final : public Validator {
public:
    std::string name() const override { return formatText("SPIRV-Tools {}", spvSoftwareVersionString()); }
    std::string identity() const override { return spirvToolsVersion(); }
    bool isLinked() const override { return true; }

    bool knows(const std::string& environment) const override {
        spv_target_env ignored{};
        return spvParseTargetEnv(environment.c_str(), &ignored);
    }

    Answer check(std::span<const uint32_t> module, const Rules& rules) const override {
        spvtools::ValidatorOptions options;
        options.SetScalarBlockLayout(rules.scalarLayout);
        options.SetWorkgroupScalarBlockLayout(rules.scalarLayout);
        options.SetAllowLocalSizeId(true);
        // Making equal names distinct takes quadratic time.
        options.SetFriendlyNames(false);

        spv_target_env environment{};
        spvParseTargetEnv(rules.environment.c_str(), &environment);
        // Only the C interface passes warnings on.
        Answer answer;
        spvtools::Context context(environment);
        context.SetMessageConsumer(
            [&](spv_message_level_t level, const char* source, const spv_position_t& position, const char* message) {
                if (level < SPV_MSG_WARNING) collectInto(answer.log)(level, source, position, message);
                answer.sawUnknownExtension |= std::strstr(message, "unrecognized extension") != nullptr;
            });
        spv_const_binary_t binary{module.data(), module.size()};
        answer.passed = spvValidateWithOptions(context.CContext(), options, &binary, nullptr) == SPV_SUCCESS;
        return answer;
    }
};

}  // namespace

std::string spirvToolsVersion() {
    return spvSoftwareVersionDetailsString();
}

std::unique_ptr<Validator> linkedValidator() {
    return std::make_unique<LinkedValidator>();
}

}  // namespace shaderkiln
