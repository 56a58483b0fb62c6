// Whatever a disk or a server returns is either refused or read in full.

#include "plugin/base/encoding.hpp"
#include "plugin/build/cache/action_result.hpp"
#include "plugin/build/cache/entry.hpp"
#include "plugin/build/fingerprint.hpp"
#include "plugin/build/program_outputs.hpp"
#include "plugin/build/spirv/job.hpp"
#include "tests/fuzz/target.hpp"

namespace shaderkiln::fuzz {
namespace {

template <typename Value>
void decodeAs(std::string_view payload) {
    const std::optional<Value> value = decode<Value>(payload);
    require(!value || encode(*value).size() == payload.size(), "decoding has lost or invented bytes");
}

}  // namespace
}  // namespace shaderkiln::fuzz

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace shaderkiln;
    const std::string_view input = fuzz::textOf(data, size);
    const Digest key{1, 2};
    if (const std::optional<std::string> payload = openEntry(key, input)) {
        fuzz::require(sealEntry(key, *payload) == input, "an altered entry was accepted");
    }
    if (const std::optional<std::string> entry = unwrapActionResult(input)) {
        fuzz::require(input.find(*entry) != std::string_view::npos, "an entry came from outside its message");
    }
    fuzz::require(unwrapActionResult(wrapInActionResult(input)) == input, "an entry did not survive wrapping");

    // No fuzzer guesses a checksum, so go on as if it had been right. Real entries are then good seeds.
    const std::string_view payload = input.substr(std::min(size, sealEntry(key, "").size()));
    fuzz::decodeAs<ProgramOutputs>(payload);
    fuzz::decodeAs<SpirvResult>(payload);
    fuzz::decodeAs<Fingerprint>(payload);
    return 0;
}
