#include "compiler/lang/dialect.hpp"

#include <algorithm>

namespace shaderkiln {

std::string Dialect::describe() const {
    return formatText("GLSL {}{}.{:02}", isEs() ? "ES " : "", version_.number / 100, version_.number % 100);
}

bool Dialect::includes(const lang::Versions& versions) const {
    const bool suitsApi = versions.apis.has(target_.api) || (hasRelaxedRules_ && versions.underRelaxedRules);
    if (!suitsApi || !atLeast(versions.desktopSince, versions.esSince)) return false;
    return version_.profile == Profile::Compatibility || !atLeast(versions.coreUntil, versions.esUntil);
}

bool Dialect::supports(Extension extension) const {
    return includes(lang::infoOf(extension).versions) || predates(extension);
}

bool Dialect::predates(Extension extension) const {
    const lang::Versions& versions = lang::infoOf(extension).versions;
    return target_.isSpirv() && versions.apis.has(target_.api) &&
           version_.number < (isEs() ? versions.esSince : versions.desktopSince);
}

void Dialect::setBehavior(Extension extension, ExtensionBehavior behavior) {
    const size_t index = indexOf(extension);
    enabled_[index] = behavior != ExtensionBehavior::Disable && supports(extension);
    warned_[index] = behavior == ExtensionBehavior::Warn;
    if (behavior != ExtensionBehavior::Disable) requested_[index] = true;
    for (const Extension implied : lang::infoOf(extension).implies) setBehavior(implied, behavior);
    noteChange();
}

void Dialect::setBehaviorOfAll(ExtensionBehavior behavior) {
    const std::bitset<extensionCount> requested = requested_;
    for (size_t index = 0; index < extensionCount; ++index) {
        const auto extension = static_cast<Extension>(index);
        const bool isWithinReach = target_.hasSpirv(lang::infoOf(extension).minimumSpirv);
        if (isWithinReach || behavior == ExtensionBehavior::Disable) setBehavior(extension, behavior);
    }
    requested_ = requested;
}

void Dialect::noteRequest(Extension extension) {
    requested_[indexOf(extension)] = true;
    for (const Extension implied : lang::infoOf(extension).implies) noteRequest(implied);
}

std::vector<std::string_view> Dialect::requestedExtensions() const {
    std::vector<std::string_view> names;
    for (size_t index = 0; index < extensionCount; ++index) {
        if (requested_[index]) names.push_back(lang::infoOf(static_cast<Extension>(index)).name.view());
    }
    std::ranges::sort(names);
    return names;
}

void Dialect::mergeRequests(const Dialect& other) {
    requested_ |= other.requested_;
    enabled_ |= other.enabled_;
    version_.number = std::max(version_.number, other.version_.number);
    noteChange();
}

void Dialect::noteChange() {
    ++revision_;
    known_ = {};
    warnsOfExtensions_ = warned_.any();
}

Availability Dialect::findAvailability(Feature feature) const {
    const lang::FeatureInfo& info = lang::infoOf(feature);
    Availability best = includes(info.core) ? Availability::Available : Availability::Absent;
    for (const Extension extension : info.extensions) {
        if (best == Availability::Available) break;
        if (supports(extension)) best = Availability::NeedsExtension;
        if (isEnabled(extension)) best = Availability::Available;
    }
    known_[indexOf(feature)] = best;
    return best;
}

bool Dialect::everHad(Feature feature) const {
    const auto wasOn = [&](Extension extension) { return wasRequested(extension) && supports(extension); };
    return has(feature) || std::ranges::any_of(lang::infoOf(feature).extensions, wasOn);
}

Availability Dialect::availability(const lang::Gate& gate) const {
    if (!gate.stages.has(stage_)) return Availability::Absent;
    Availability worst = Availability::Available;
    for (const Feature feature : gate.features) worst = std::min(worst, availability(feature));
    return worst;
}

std::string Dialect::waysToGet(const lang::FeatureInfo& feature) const {
    std::string ways;
    const int since = isEs() ? feature.core.esSince : feature.core.desktopSince;
    if (since > version_.number && feature.core.apis.has(target_.api)) {
        ways = formatText("'#version {}{}'", since, isEs() ? " es" : "");
    }
    for (const Extension extension : feature.extensions) {
        if (!supports(extension)) continue;
        appendItem(ways, formatText("'#extension {} : enable'", lang::infoOf(extension).name.view()), " or ");
    }
    return ways;
}

bool Dialect::require(Feature feature, SourceLoc loc, Diagnostics& diagnostics, std::string_view subject,
                      Breach breach) const {
    const lang::FeatureInfo& info = lang::infoOf(feature);
    if (includes(info.core)) return true;
    if (subject.empty()) subject = info.description.view();

    const lang::ExtensionInfo* warnedOf = nullptr;
    for (const Extension extension : info.extensions) {
        if (!isEnabled(extension)) continue;
        if (!warned_[indexOf(extension)]) return true;
        warnedOf = &lang::infoOf(extension);
    }
    if (warnedOf) {
        diagnostics.warning(loc, Diag::Extension, "{} uses the extension {}", subject, warnedOf->name.view());
        return true;
    }

    if (tolerates(info.tolerated)) breach = Breach::Lapse;
    if (const std::string ways = waysToGet(info); !ways.empty()) {
        if (breach == Breach::Error && availability(feature) == Availability::NeedsExtension)
            breach = Breach::Downgradable;
        diagnostics.breach(breach, loc, Diag::Unavailable, "{} needs {}", subject, ways);
    } else if (!info.core.apis.has(target_.api) && atLeast(info.core.desktopSince, info.core.esSince)) {
        const std::string_view api = target_.isVulkan() ? "Vulkan" : target_.isSpirv() ? "OpenGL SPIR-V" : "OpenGL";
        diagnostics.breach(breach, loc, Diag::Unavailable, "{} is not available when compiling for {}", subject, api);
    } else {
        const bool removed = atLeast(info.core.coreUntil, info.core.esUntil);
        diagnostics.breach(breach, loc, Diag::Unavailable, "{} is {} available in {}{}", subject,
                           removed ? "no longer" : "not", describe(), removed && !isEs() ? " core" : "");
    }
    return false;
}

bool Dialect::require(const lang::Gate& gate, SourceLoc loc, Diagnostics& diagnostics, Name subject,
                      Breach breach) const {
    if (allows(gate) && !warnsOfExtensions_) return true;
    if (!gate.stages.has(stage_)) {
        diagnostics.error(loc, Diag::Stage, "'{}' is not available in a {} shader", subject,
                          shaderkiln::describe(stage_));
        return false;
    }
    if (tolerates(gate.tolerated)) breach = Breach::Lapse;
    const std::string quoted = formatText("'{}'", subject);
    // One error is enough, but a lapse must not hide an error that follows it.
    const size_t errorsBefore = diagnostics.errorCount();
    bool hasAll = true;
    for (const Feature feature : gate.features) {
        hasAll = require(feature, loc, diagnostics, quoted, breach) && hasAll;
        if (!hasAll && diagnostics.errorCount() != errorsBefore) break;
    }
    return hasAll;
}

}  // namespace shaderkiln
