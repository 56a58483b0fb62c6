#include "plugin/build/profile_check.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "compiler/context/module_origins.hpp"
#include "plugin/base/encoding.hpp"
#include "plugin/build/compile.hpp"
#include "plugin/emit/device/registry.hpp"

namespace shaderkiln {
namespace {

/// Something that variants need and a profile lacks.
struct Shortfall {
    Need need;  ///< As the first of them has it.
    const DeviceProfile* profile = nullptr;
    size_t firstVariant = 0;
    size_t variantCount = 0;
    bool isReported = false;

    bool isAbout(const Need& other) const {
        return need.kind == other.kind && need.name == other.name && need.axis == other.axis;
    }
};

/// The extensions that come with the features which a profile lacks. To name them as well would say no more.
std::vector<std::string> extensionsBehindFeatures(const Requirements& requirements,
                                                  std::span<const DeviceProfile* const> profiles) {
    Requirements entailed;
    Needs needs(entailed);
    for (const std::string& name : requirements.features) {
        const vulkan::Feature* feature = vulkan::findFeature(name, requirements.extensions);
        const auto lacks = [&](const DeviceProfile* profile) { return !profile->features.contains(name); };
        if (feature && !feature->extension.empty() && std::ranges::any_of(profiles, lacks))
            needs.addExtension(feature->extension);
    }
    return entailed.extensions;
}

std::vector<Shortfall> findShortfalls(const ProgramDescription& program,
                                      std::span<const DeviceProfile* const> profiles) {
    std::vector<Shortfall> shortfalls;
    for (size_t index = 0; index < program.manifest.variants.size(); ++index) {
        const std::optional<Requirements>& requirements =
            program.reflectionOf(program.manifest.variants[index]).requirements;
        if (!requirements) continue;
        const std::vector<std::string> entailed = extensionsBehindFeatures(*requirements, profiles);
        for (const Need& need : needsOf(*requirements)) {
            if (std::ranges::count(entailed, need.name) != 0) continue;
            const auto lacking = std::ranges::find_if(
                profiles, [&](const DeviceProfile* profile) { return !profile->guarantees(need); });
            if (lacking == profiles.end()) continue;
            auto known = std::ranges::find_if(shortfalls, [&](const Shortfall& other) { return other.isAbout(need); });
            if (known == shortfalls.end()) known = shortfalls.insert(known, {need, *lacking, index});
            ++known->variantCount;
        }
    }
    return shortfalls;
}

SourceLoc locOfCause(const NeedCause& cause, const ModuleOrigins& origins) {
    const auto find = [](const auto& places, const auto& key) {
        return places.contains(key) ? places.at(key) : SourceLoc();
    };
    if (cause.capability) return find(origins.capabilities, *cause.capability);
    if (!cause.spirvExtension.empty()) return find(origins.extensions, cause.spirvExtension);
    return cause.id != 0 ? origins.ofId(cause.id) : cause.declaration;
}

/// Works out a variant's needs again, this time with their places.
class ShortfallReporter {
public:
    ShortfallReporter(Snapshot& snapshot, std::vector<Shortfall> shortfalls, std::vector<Message>& messages)
        : snapshot_(snapshot),
          variants_(variantsOf(snapshot.recipe().settings)),
          shortfalls_(std::move(shortfalls)),
          messages_(messages) {}

    void run() {
        for (Shortfall& shortfall : shortfalls_) {
            if (inspected_.insert(shortfall.firstVariant).second) {
                inspectVariant(snapshot_, variants_.at(shortfall.firstVariant),
                               [&](Compilation& compilation) { inspect(compilation, shortfall.firstVariant); });
            }
            // The target's version, or a binding that only a shared set has brought in.
            if (!shortfall.isReported) {
                const std::string& source = snapshot_.recipe().program.sources.front().path;
                report(shortfall,
                       Message::about(source, Severity::Error, "profile", shortfall.profile->explain(shortfall.need)));
            }
        }
    }

private:
    void inspect(Compilation& compilation, size_t variant) {
        ModuleOrigins origins;
        Requirements requirements = requirementsOf(variants_[variant].target);
        Needs needs(requirements, [&](const Need& need, const NeedCause& cause) {
            for (Shortfall& shortfall : shortfalls_) {
                const bool isOpen =
                    !shortfall.isReported && shortfall.firstVariant == variant && shortfall.isAbout(need);
                const SourceLoc loc =
                    isOpen && !shortfall.profile->guarantees(need) ? locOfCause(cause, origins) : SourceLoc();
                if (!loc) continue;
                const Diagnostic diagnostic{.loc = loc, .message = shortfall.profile->explain(shortfall.need)};
                report(shortfall, Message::from(diagnostic, compilation.sources(), "profile"));
            }
        });

        std::deque<StageReflection> reflections;
        std::vector<const StageReflection*> stages;
        for (const Stage stage : compilation.stages())
            stages.push_back(&reflections.emplace_back(compilation.reflect(stage)));
        addInterfaceNeeds(ProgramReflection::of(stages), needs);
        for (const Stage stage : compilation.stages()) {
            origins = {};
            if (const auto words = compilation.generateSpirv(stage, &origins)) addModuleNeeds(*words, needs);
        }
    }

    void report(Shortfall& shortfall, Message message) {
        shortfall.isReported = true;
        const std::string first = describe(variants_[shortfall.firstVariant]);
        if (variants_.size() > 1 || !first.empty()) {
            message.addNote(formatText("in {} of {} variants, first with {}", shortfall.variantCount, variants_.size(),
                                       first.empty() ? "no axis defined" : first));
        }
        messages_.push_back(std::move(message));
    }

    Snapshot& snapshot_;
    const std::vector<Variant> variants_;
    std::vector<Shortfall> shortfalls_;
    std::set<size_t> inspected_;
    std::vector<Message>& messages_;
};

}  // namespace

const std::vector<DeviceProfile>& ProfileCheck::profilesIn(const std::string& text, const std::string& wanted) {
    const Digest key = Digest::of(encode(text, wanted));
    const std::scoped_lock lock(mutex_);
    std::vector<DeviceProfile>& profiles = profiles_[key];
    if (profiles.empty()) profiles = readProfiles(text, wanted);
    return profiles;
}

bool ProfileCheck::run(Snapshot& snapshot, const ProgramDescription& program, std::vector<Message>& messages) {
    const Settings& settings = snapshot.recipe().settings;
    if (settings.profiles.empty()) return true;
    std::vector<const DeviceProfile*> profiles;
    for (const std::string& text : settings.profiles) {
        for (const DeviceProfile& profile : profilesIn(text, settings.profileName)) profiles.push_back(&profile);
    }
    std::vector<Shortfall> shortfalls = findShortfalls(program, profiles);
    if (shortfalls.empty()) return true;
    ShortfallReporter(snapshot, std::move(shortfalls), messages).run();
    return false;
}

}  // namespace shaderkiln
