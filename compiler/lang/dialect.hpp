#pragma once

#include <array>
#include <bitset>
#include <optional>
#include <string>

#include "compiler/base/names.hpp"
#include "compiler/diag/diagnostics.hpp"
#include "compiler/lang/tables.hpp"

namespace shaderkiln {

enum class Availability : uint8_t { Absent, NeedsExtension, Available };
enum class ExtensionBehavior : uint8_t { Disable, Warn, Enable };

inline std::span<const lang::Word> wordsOf(Name name) {
    return lang::findWords(name.text(), name.hash());
}

/// The language of one unit: its version, stage and target, and the extensions that are on at this point.
class Dialect {
public:
    Dialect() = default;
    Dialect(LanguageVersion version, Stage stage, Target target) : version_(version), stage_(stage), target_(target) {}

    LanguageVersion version() const { return version_; }
    Stage stage() const { return stage_; }
    void setStage(Stage stage) {
        stage_ = stage;
        noteChange();
    }
    const Target& target() const { return target_; }
    /// Turns on GL_EXT_vulkan_glsl_relaxed, which no directive can.
    void relaxRules() {
        hasRelaxedRules_ = target_.isVulkan();
        noteChange();
    }
    bool hasRelaxedRules() const { return hasRelaxedRules_; }
    bool isEs() const { return version_.isEs(); }
    /// Whether this is at least that version of its own family. 0 stands for no version at all.
    bool atLeast(int desktop, int es) const {
        const int since = isEs() ? es : desktop;
        return since != 0 && version_.number >= since;
    }
    /// "GLSL 4.50" or "GLSL ES 3.00".
    std::string describe() const;

    bool includes(const lang::Versions& versions) const;

    /// Whether `#extension` can turn it on here.
    bool supports(Extension extension) const;
    /// Whether that is so only because glslang does not hold an extension to the version that it needs.
    bool predates(Extension extension) const;
    void setBehavior(Extension extension, ExtensionBehavior behavior);
    void setBehaviorOfAll(ExtensionBehavior behavior);
    bool isEnabled(Extension extension) const { return enabled_[indexOf(extension)]; }
    /// Whether it has been on at any point.
    bool wasRequested(Extension extension) const { return requested_[indexOf(extension)]; }
    /// Has the module name the extension, without turning it on.
    void noteRequest(Extension extension);
    /// Their names, sorted.
    std::vector<std::string_view> requestedExtensions() const;
    void mergeRequests(const Dialect& other);

    /// Changes whenever an answer below may have.
    uint32_t revision() const { return revision_; }
    /// Whether using some extension gives a warning.
    bool warnsOfExtensions() const { return warnsOfExtensions_; }

    Availability availability(Feature feature) const {
        const std::optional<Availability>& known = known_[indexOf(feature)];
        return known ? *known : findAvailability(feature);
    }
    Availability availability(const lang::Gate& gate) const;
    bool has(Feature feature) const { return availability(feature) == Availability::Available; }
    /// Even if the extension that brought it is off again.
    bool everHad(Feature feature) const;
    bool allows(const lang::Gate& gate) const { return availability(gate) == Availability::Available; }

    /// Reports what `subject` lacks here, and how to get it. The caller carries on either way. Where the definition
    /// files say that a feature or a built-in is tolerated, the lack is only a lapse.
    bool require(Feature feature, SourceLoc loc, Diagnostics& diagnostics, std::string_view subject = {},
                 Breach breach = Breach::Error) const;
    bool require(const lang::Gate& gate, SourceLoc loc, Diagnostics& diagnostics, Name subject,
                 Breach breach = Breach::Error) const;

private:
    void noteChange();
    bool tolerates(const lang::Versions& versions) const { return target_.isSpirv() && includes(versions); }
    Availability findAvailability(Feature feature) const;
    std::string waysToGet(const lang::FeatureInfo& feature) const;

    LanguageVersion version_;
    Stage stage_ = Stage::Vertex;
    Target target_;
    bool hasRelaxedRules_ = false;
    std::bitset<extensionCount> enabled_;
    std::bitset<extensionCount> warned_;
    std::bitset<extensionCount> requested_;
    bool warnsOfExtensions_ = false;
    uint32_t revision_ = 0;
    mutable std::array<std::optional<Availability>, featureCount> known_;  ///< Filled on first use.
};

}  // namespace shaderkiln
