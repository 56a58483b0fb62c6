#include "plugin/build/translations.hpp"

#include <map>
#include <set>

#include "plugin/base/version.hpp"

namespace shaderkiln {
namespace {

TranslationReply translateThroughCache(const TranslationRequest& request, Services& services) {
    if (!services.cache.enabled()) return services.translator.translate(request);
    const Digest key =
        Digest::of(encode(std::string("translation"), std::string(buildId), services.translator.identity(), request));
    std::optional<TranslationReply> cached = services.cache.load<TranslationReply>(key);
    if (cached && cached->modules.size() == request.modules.size()) return std::move(*cached);
    TranslationReply reply = services.translator.translate(request);
    if (reply.error.empty()) services.cache.store(key, reply);
    return reply;
}

}  // namespace

bool translateProgram(const Recipe& recipe, BuiltProgram& built, Services& services, std::vector<Message>& messages) {
    if (recipe.settings.translations.empty()) return true;
    const std::vector<ProgramSource>& sources = recipe.program.sources;
    // Variants that have the same modules are translated once.
    std::map<std::pair<std::vector<size_t>, Language>, TranslationReply> replies;
    for (const BuiltVariant& variant : built.variants) {
        for (const Language language : recipe.settings.translations) replies[{variant.namedModules, language}];
    }
    std::vector<decltype(replies)::pointer> work;
    for (auto& item : replies) work.push_back(&item);
    services.workers.forEach(work.size(), [&](size_t at) {
        const auto& [modules, language] = work[at]->first;
        TranslationRequest request{language};
        for (size_t source = 0; source < sources.size(); ++source)
            request.modules.push_back({sources[source].stage, built.modules[modules[source]]});
        work[at]->second = translateThroughCache(request, services);
    });

    std::set<Language> failed;
    for (BuiltVariant& variant : built.variants) {
        ProgramReflection reflection = *variant.reflection;
        for (const Language language : recipe.settings.translations) {
            const TranslationReply& reply = replies.at({variant.namedModules, language});
            // The variants mostly share the cause, so each language has one error.
            if (!reply.error.empty() && failed.insert(language).second) {
                Message& message = messages.emplace_back(
                    Message::about(sources.at(reply.culprit).path, Severity::Error, "translation", reply.error));
                if (const std::string which = describe(*variant.variant); !which.empty())
                    message.addNote("with " + which);
            }
            for (size_t source = 0; source < reply.modules.size(); ++source) {
                variant.translations[source].push_back(reply.modules[source].text);
                reflection.modules[source].translations.push_back(reply.modules[source].reflection);
            }
        }
        variant.reflection = std::make_shared<const ProgramReflection>(std::move(reflection));
    }
    return failed.empty();
}

}  // namespace shaderkiln
