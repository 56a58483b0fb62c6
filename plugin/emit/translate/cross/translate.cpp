#include "plugin/emit/translate/cross/translate.hpp"

#include <algorithm>

#include "compiler/compilation.hpp"
#include "plugin/base/text.hpp"
#include "plugin/emit/translate/cross/features.hpp"
#include "plugin/emit/translate/cross/instructions.hpp"
#include "plugin/emit/translate/cross/names.hpp"
#include "plugin/emit/translate/cross/signatures.hpp"
#include "plugin/emit/translate/cross/slots.hpp"
#include "plugin/emit/translate/cross/varyings.hpp"

namespace shaderkiln {
namespace {

class NoFiles final : public FileSystem {
public:
    FileContent read(const std::string& /*path*/) override { return {}; }
};

/// One try with one version of the language.
class Attempt {
public:
    Attempt(const TranslationRequest& request, uint32_t version)
        : request_(request), language_{request.language.family, version} {}

    TranslationReply run() {
        try {
            translate();
            if (language_.isOpenGl()) checkAsGlsl();
        } catch (const Inexpressible& reason) {
            return {.error = formatText("cannot translate to {}: {}", language_.title(), reason.what()),
                    .culprit = current_};
        }
        return {std::move(results_)};
    }

private:
    /// Remembers the stage, for the sake of an error.
    void forEachStage(const auto& step) {
        for (current_ = 0; current_ < request_.modules.size(); ++current_) step(current_);
        current_ = 0;
    }

    void translate() {
        std::vector<CrossModule> stages;
        std::vector<BoundVariables> resources;
        forEachStage([&](size_t at) {
            const std::vector<const char*> extensions = requireFeatures(request_.modules[at], language_);
            const std::span<const uint32_t> words = request_.modules[at].words;
            refuseLostInstructions(words, language_);
            CrossModule& module = stages.emplace_back(request_.modules[at], language_);
            avoidReservedNames(module, words);
            for (const char* extension : extensions)
                module.check(spvc_compiler_require_extension(module.compiler(), extension));
            resources.push_back(findResources(module, words));
        });
        assignSlots(stages, resources);
        if (language_.isOpenGl()) matchVaryingsByName(stages);
        forEachStage([&](size_t at) {
            bindSlots(stages[at], resources[at]);
            std::string text = stages[at].compile();
            refuseGaps(text);
            bindDrawBases(text, resources[at]);
            results_.push_back({std::move(text),
                                {request_.language.word(), language_.version, stages[at].entryPoint(),
                                 reflectSlots(stages[at], resources[at])}});
        });
        // HLSL gets no other pair of stages than a vertex and a fragment shader.
        if (language_.family == Language::Family::Hlsl && results_.size() == 2)
            matchSignatures(results_[0].text, results_[1].text);
    }

    /// In place of an instruction that it does not know, SPIRV-Cross writes a comment.
    static void refuseGaps(std::string_view text) {
        const size_t start = text.find("// unimplemented");
        if (start == std::string_view::npos) return;
        const std::string_view comment = text.substr(start, text.find('\n', start) - start);
        throw Inexpressible(formatText("SPIRV-Cross lacks an instruction of the shader: {}", comment.substr(3)));
    }

    /// SPIRV-Cross writes many a function or type that the version lacks. A driver would refuse those on the user's
    /// machine, and so does our compiler here.
    void checkAsGlsl() {
        NoFiles files;
        CompileOptions options;
        options.target = {Api::Glsl};
        Compilation compilation(std::move(options), files);
        const auto require = [&](bool succeeded) {
            if (succeeded) return;
            const Diagnostic& error =
                *std::ranges::find(compilation.diagnostics(), Severity::Error, &Diagnostic::severity);
            std::string_view line = compilation.sources().position(error.loc).lineText;
            line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
            throw Inexpressible(formatText("{}, in '{}'", error.message, line));
        };
        forEachStage([&](size_t at) {
            const Stage stage = request_.modules[at].stage;
            require(compilation.add({std::string(suffixOf(stage)), results_[at].text, stage}));
        });
        current_ = static_cast<uint32_t>(results_.size() - 1);
        require(compilation.link(results_.size() > 1 ? StageMatching::Program : StageMatching::Separate));
    }

    const TranslationRequest& request_;
    const Language language_;
    std::vector<TranslatedModule> results_;
    uint32_t current_ = 0;
};

size_t countExtensions(const TranslationReply& reply) {
    const auto isRequired = [](std::string_view line) {
        return line.starts_with("#extension") && line.ends_with("require");
    };
    size_t count = 0;
    for (const TranslatedModule& module : reply.modules)
        count += static_cast<size_t>(std::ranges::count_if(split(module.text, '\n'), isRequired));
    return count;
}

std::string crossIdentity() {
    unsigned major = 0;
    unsigned minor = 0;
    unsigned patch = 0;
    spvc_get_version(&major, &minor, &patch);
    return formatText("SPIRV-Cross {}.{}.{} {}", major, minor, patch, spvc_get_commit_revision_and_timestamp());
}

}  // namespace

TranslationReply translateWithCross(const TranslationRequest& request) {
    if (request.modules.empty()) return {.identity = crossIdentity()};
    if (request.language.version != 0) return Attempt(request, request.language.version).run();

    // Every device of a later version has what is an extension in an earlier one, so the later is the safer choice.
    TranslationReply best{.error = "not tried"};
    for (const uint32_t version : request.language.versions()) {
        TranslationReply reply = Attempt(request, version).run();
        const bool isBetter = reply.error.empty() && countExtensions(reply) < countExtensions(best);
        if (!best.error.empty() || isBetter) best = std::move(reply);
        if (best.error.empty() && countExtensions(best) == 0) break;
    }
    return best;
}

}  // namespace shaderkiln
