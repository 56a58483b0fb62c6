// Has libFuzzer change shaders with our mutator, and now and then with its own, which uses the dictionary.

#include <algorithm>
#include <random>

#include "tests/fuzz/heading.hpp"
#include "tests/fuzz/mutator.hpp"
#include "tests/fuzz/target.hpp"

namespace shaderkiln::fuzz {
namespace {

struct Input {
    explicit Input(std::string_view text) : heading(headingOf(text)) {
        text.remove_prefix(heading.size());
        source = text.substr(0, text.find('\f'));
        header = text.substr(source.size());
    }

    /// Returns the size, or 0 for no mutation if it does not fit.
    size_t writeTo(uint8_t* data, size_t most) const {
        const std::string text = heading + source + header;
        if (text.size() > most) return 0;
        std::ranges::copy(text, data);
        return text.size();
    }

    std::string heading;
    std::string source;
    std::string header;
};

std::string otherHeading(std::string_view heading, std::minstd_rand& random) {
    constexpr auto stages =
        std::to_array<std::string_view>({"vert", "tesc", "tese", "geom", "frag", "comp", "task", "mesh", "rgen", "rint",
                                         "rahit", "rchit", "rmiss", "rcall"});
    const bool keepsStage = !heading.empty() && random() % 4 != 0;
    const std::string_view stage = keepsStage ? stageWordIn(heading) : stages[random() % stages.size()];
    std::string text = formatText("{}{} {}", headingMark, stage, headingTargets[random() % headingTargets.size()]);
    for (const std::string_view option : headingOptions) {
        if (random() % 3 == 0) appendItem(text, option, " ");
    }
    return text + '\n';
}

}  // namespace
}  // namespace shaderkiln::fuzz

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
    using namespace shaderkiln::fuzz;
    std::minstd_rand random(seed);
    const auto choice = random() % 16;
    if (choice == 0) return LLVMFuzzerMutate(data, size, most);
    Input input(textOf(data, size));
    if (choice == 1) {
        input.heading = otherHeading(input.heading, random);
    } else {
        input.source = mutate(input.source, seed);
    }
    return input.writeTo(data, most);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t firstSize, const uint8_t* second,
                                            size_t secondSize, uint8_t* out, size_t most, unsigned seed) {
    using namespace shaderkiln::fuzz;
    Input input(textOf(first, firstSize));
    input.source = crossOver(input.source, Input(textOf(second, secondSize)).source, seed);
    return input.writeTo(out, most);
}
