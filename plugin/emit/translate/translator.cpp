#include "plugin/emit/translate/translator.hpp"

namespace shaderkiln {

const std::string& Translator::identity() {
    const std::scoped_lock lock(mutex_);
    try {
        if (identity_.empty()) identity_ = helper_.ask<TranslationReply>(TranslationRequest()).identity;
    } catch (const Failure& failure) {
        fail("translating needs the helper {}, which is built only where SPIRV-Cross is installed: {}", name,
             failure.what());
    }
    return identity_;
}

TranslationReply Translator::translate(const TranslationRequest& request) {
    identity();
    try {
        return helper_.ask<TranslationReply>(request);
    } catch (const HelperDied&) {
        return {.error = formatText("cannot translate to {}: SPIRV-Cross crashed on this program",
                                    request.language.title())};
    }
}

}  // namespace shaderkiln
