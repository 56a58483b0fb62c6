#include <array>
#include <utility>

#include "plugin/base/failure.hpp"
#include "plugin/base/system/process.hpp"
#include "plugin/base/text.hpp"
#include "plugin/build/spirv/job.hpp"
#include "plugin/build/spirv/validator.hpp"

namespace shaderkiln {
namespace {

/// What device features allow. A `spirv-val` that does not list one of these flags would refuse it.
constexpr std::array featureFlags = {"--allow-localsizeid", "--allow-offset-texture-operand",
                                     "--allow-vulkan-32-bit-bitwise"};

/// `spirv-val` starts a message with "error: line 12: ", where the line is the number of an instruction.
std::string withoutPositions(std::string_view output) {
    std::string log;
    for (std::string_view line : split(output, '\n')) {
        if (line.ends_with('\r')) line.remove_suffix(1);
        const size_t number = line.find(": line ");
        const size_t end = number == std::string_view::npos ? number : line.find(": ", number + 1);
        if (line.starts_with("error: ") && end != std::string_view::npos) line.remove_prefix(end + 2);
        if (!line.empty()) appendItem(log, line, "\n");
    }
    return log;
}

class ExternalValidator final : public Validator {
public:
    explicit ExternalValidator(std::string program)
        : program_(std::move(program)), usage_(runProgram(program_, {"--help"}).output) {
        if (!lists("spirv-val") || !lists("--target-env")) fail("'{}' is not SPIRV-Tools' spirv-val", program_);
        version_ = runProgram(program_, {"--version"}).output;
    }

    std::string name() const override {
        const size_t afterNumber = version_.find_first_of(" \r\n", version_.find(' ') + 1);
        return version_.substr(0, afterNumber);
    }

    std::string identity() const override { return version_; }
    bool isLinked() const override { return false; }
    bool knows(const std::string& environment) const override { return lists(environment); }

    Answer check(std::span<const uint32_t> module, const Rules& rules) const override {
        std::vector<std::string> arguments = {"--target-env", rules.environment};
        const auto offer = [&](const char* flag) {
            if (lists(flag)) arguments.emplace_back(flag);
        };
        for (const char* flag : featureFlags) offer(flag);
        if (rules.scalarLayout) {
            offer("--scalar-block-layout");
            offer("--workgroup-scalar-block-layout");
        }
        arguments.emplace_back("-");

        const ProcessResult result = runProgram(program_, arguments, bytesOf(module));
        const bool complained = result.status == 1 && !result.output.empty();
        if (result.status != 0 && !complained) fail("'{}' ended without a verdict", program_);
        return {result.status == 0, withoutPositions(result.output)};
    }

private:
    bool lists(std::string_view word) const { return usage_.find(word) != std::string::npos; }

    const std::string program_;
    const std::string usage_;
    std::string version_;
};

}  // namespace

std::unique_ptr<Validator> externalValidator(const std::string& program) {
    return std::make_unique<ExternalValidator>(program);
}

}  // namespace shaderkiln
