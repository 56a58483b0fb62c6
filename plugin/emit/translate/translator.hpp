#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "compiler/lang/stage.hpp"
#include "plugin/base/system/helper.hpp"
#include "plugin/emit/reflect/translation.hpp"
#include "plugin/model/language.hpp"

/// Translation to other shading languages. SPIRV-Cross does the work in a helper, whose code is in `cross`, so that
/// nothing else has to load it.
namespace shaderkiln {

/// The stages of one variant go together, since they share their slots and the language's version.
struct TranslationRequest {
    struct Module {
        Stage stage = Stage::Vertex;
        /// With its names.
        std::vector<uint32_t> words;

        static auto fields(auto& self) { return std::tie(self.stage, self.words); }
    };

    Language language;
    /// In pipeline order. Without any, the reply has only the helper's identity.
    std::vector<Module> modules;

    static auto fields(auto& self) { return std::tie(self.language, self.modules); }
};

struct TranslatedModule {
    std::string text;
    ReflectedTranslation reflection;

    static auto fields(auto& self) { return std::tie(self.text, self.reflection); }
};

struct TranslationReply {
    /// One for each of the request's, unless there is an error.
    std::vector<TranslatedModule> modules;
    std::string error;
    /// Which of the request's the error is about.
    uint32_t culprit = 0;
    /// Tells one build of SPIRV-Cross from another.
    std::string identity;

    static auto fields(auto& self) { return std::tie(self.modules, self.error, self.culprit, self.identity); }
};

/// SPIRV-Cross in the helper `shaderkiln-translate`, which starts with the first call. Safe from any thread. Throws
/// `Failure` if there is no such helper.
class Translator {
public:
    static constexpr const char* name = "shaderkiln-translate";

    explicit Translator(const HelperSettings& settings = {}) : helper_(name, settings) {}

    const std::string& identity();
    TranslationReply translate(const TranslationRequest& request);

private:
    Helper helper_;
    std::mutex mutex_;
    std::string identity_;
};

}  // namespace shaderkiln
