#include "plugin/model/language.hpp"

#include <array>

#include "compiler/base/enum_set.hpp"
#include "compiler/base/text.hpp"
#include "plugin/base/failure.hpp"

namespace shaderkiln {
namespace {

constexpr auto esslVersions = std::to_array<uint32_t>({300, 310, 320});
constexpr auto glslVersions = std::to_array<uint32_t>({330, 400, 410, 420, 430, 440, 450, 460});
constexpr auto hlslVersions = std::to_array<uint32_t>({50, 51, 60, 61, 62});
constexpr auto mslVersions = std::to_array<uint32_t>({20, 21, 22, 23, 24, 30});

struct FamilyTraits {
    std::string_view word;
    std::string_view extension;
    std::string_view title;
    std::span<const uint32_t> versions;
};

constexpr auto families = std::to_array<FamilyTraits>({
    {"essl", "essl", "GLSL ES", esslVersions},
    {"glsl", "glsl", "desktop GLSL", glslVersions},
    {"hlsl", "hlsl", "HLSL", hlslVersions},
    {"msl", "metal", "MSL", mslVersions},
});

}  // namespace

Language Language::parse(std::string_view word) {
    const std::string wanted = toLower(word);
    std::string choices;
    for (size_t index = 0; index < families.size(); ++index) {
        const auto family = static_cast<Family>(index);
        if (wanted == families[index].word) return {family};
        for (const uint32_t version : families[index].versions) {
            const Language language{family, version};
            if (wanted == language.word()) return language;
            if (wanted.starts_with(families[index].word)) appendItem(choices, language.word());
        }
    }
    fail("'{}' is no language to translate to; choose {}", word,
         choices.empty() ? "essl, glsl, hlsl or msl, perhaps with a version as in essl310" : "from " + choices);
}

std::string Language::word() const {
    return formatText("{}{}", families[indexOf(family)].word, version != 0 ? std::to_string(version) : "");
}

std::string_view Language::extension() const {
    return families[indexOf(family)].extension;
}

std::string Language::title() const {
    std::string text(families[indexOf(family)].title);
    if (version != 0) text += ' ' + std::to_string(version).insert(1, ".");
    return text;
}

std::span<const uint32_t> Language::versions() const {
    return families[indexOf(family)].versions;
}

}  // namespace shaderkiln
