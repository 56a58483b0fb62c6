#include "plugin/build/variant_engine.hpp"

#include "plugin/base/encoding.hpp"

namespace shaderkiln {

std::string SharedResults::keyOf(const Request& request, const std::vector<bool>& matters) {
    Encoder key;
    key.add(request.options);
    for (size_t macro = 0; macro < matters.size(); ++macro) {
        if (!matters[macro]) continue;
        key.add(macro);
        key.add(request.values[macro]);
    }
    return key.take();
}

SharedResults::Result SharedResults::findKnown(const Request& request) const {
    for (const std::vector<bool>& matters : patterns_) {
        if (const auto known = results_.find(keyOf(request, matters)); known != results_.end()) return known->second;
    }
    return nullptr;
}

SharedResults::Result SharedResults::find(const Request& request, const std::function<CompiledVariant()>& work,
                                          bool& isNew) {
    isNew = false;
    std::unique_lock lock(mutex_);
    // A request that agrees with a running one in all that has ever mattered will most likely get its result.
    for (;; finished_.wait(lock)) {
        if (Result known = findKnown(request)) return known;
        if (!running_.contains(keyOf(request, everMattered_))) break;
    }
    const auto running = running_.insert(keyOf(request, everMattered_));
    const auto finish = [&] {
        lock.lock();
        running_.erase(running);
        finished_.notify_all();
    };
    lock.unlock();

    Result result;
    try {
        result = std::make_shared<const CompiledVariant>(work());
    } catch (...) {
        finish();
        throw;
    }
    finish();

    const std::vector<bool> matters = result->reads.matters();
    everMattered_.resize(matters.size());
    for (size_t macro = 0; macro < matters.size(); ++macro)
        if (matters[macro]) everMattered_[macro] = true;
    // A result that every macro has a part in serves no other variant, and would only take memory.
    isNew = true;
    if (std::find(matters.begin(), matters.end(), false) == matters.end()) return result;
    patterns_.insert(matters);
    isNew = results_.emplace(keyOf(request, matters), result).second;
    return result;
}

VariantEngine::VariantEngine(Snapshot& snapshot)
    : snapshot_(snapshot),
      recipe_(snapshot.recipe()),
      macros_(varyingMacrosOf(recipe_.settings)),
      stages_(recipe_.program.sources.size()),
      scans_(recipe_.program.sources.size()) {}

SharedResults::Request VariantEngine::requestFor(const Variant& variant) const {
    // Optimizing comes later, but decides whether names are stripped and spelled-out instructions are marked.
    SharedResults::Request request{encode(variant.target, variant.optimization == Optimization::None)};
    for (const Define* definition : definitionsOf(macros_, variant.defines))
        request.values.push_back(definition ? encode(*definition) : "");
    return request;
}

SharedResults::Result VariantEngine::counted(SharedResults& results, const SharedResults::Request& request,
                                             size_t modules, const std::function<CompiledVariant()>& work) {
    bool isNew = false;
    SharedResults::Result result = results.find(request, work, isNew);
    if (isNew) compiledCount_ += modules;
    return result;
}

CompiledVariant VariantEngine::compile(const Variant& variant) {
    const SharedResults::Request request = requestFor(variant);
    const size_t sourceCount = recipe_.program.sources.size();
    if (sourceCount > 1 && !macros_.empty() && stagesStandAlone(recipe_.settings, variant)) {
        std::vector<SharedResults::Result> stages;
        for (size_t source = 0; source < sourceCount; ++source)
            stages.push_back(
                counted(stages_[source], request, 1, [&] { return compileAlone(snapshot_, source, variant); }));
        if (std::optional<CompiledVariant> joined = joinStages(recipe_, variant, stages)) return std::move(*joined);
    }
    return *counted(programs_, request, sourceCount,
                    [&] { return compileVariant(snapshot_, variant, Trees::Discard); });
}

void VariantEngine::lookUpInputs(const Variant& variant) {
    const SharedResults::Request request = requestFor(variant);
    for (size_t source = 0; source < scans_.size(); ++source) {
        counted(scans_[source], request, 0, [&] {
            Compilation compilation(compileOptionsFor(recipe_.settings, variant), snapshot_);
            CompiledVariant scanned{compilation.scan(snapshot_.source(recipe_.program.sources[source], variant))};
            scanned.reads.add(compilation, recipe_.settings, variant);
            return scanned;
        });
    }
}

}  // namespace shaderkiln
