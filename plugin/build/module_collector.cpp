#include "plugin/build/module_collector.hpp"

#include <algorithm>

#include "compiler/opt/optimizer.hpp"
#include "plugin/emit/device/needs.hpp"
#include "plugin/emit/reflect/reflection_json.hpp"

namespace shaderkiln {
namespace {

std::vector<InterfaceTrim> trimsFor(const Recipe& recipe, const Variant& variant, const CompiledVariant& compiled) {
    const bool isGraphics = !rayStages.has(recipe.program.sources.front().stage);
    if (!recipe.settings.optimizesAcrossStages || variant.optimization == Optimization::None || !isGraphics)
        return std::vector<InterfaceTrim>(compiled.modules.size());
    std::vector<std::span<const uint32_t>> modules;
    for (const auto& module : compiled.modules) modules.emplace_back(module->forms.at(ModuleForm::Shipped));
    return planAcrossStages(modules, optimizerOptionsFor(recipe.settings, variant.optimization));
}

}  // namespace

/// Returns an index for each source, or none if that form is not asked for.
std::vector<size_t> ModuleCollector::addModules(const Variant& variant, const CompiledVariant& compiled,
                                                std::span<const InterfaceTrim> trims, ModuleForm form) {
    std::vector<size_t> indices;
    for (size_t source = 0; source < compiled.modules.size(); ++source) {
        const CompiledModule& module = *compiled.modules[source];
        const auto words = module.forms.find(form);
        if (words == module.forms.end()) break;
        RawModule raw{.job = {.module = words->second,
                              .target = variant.target,
                              // No file holds the named form.
                              .validate = recipe_.settings.validate && form != ModuleForm::Named,
                              .optimization = variant.optimization,
                              .preserveBindings = recipe_.settings.compiler.optimizer.preserveBindings,
                              .scalarLayout = module.reflection.asksForScalarLayout},
                      .trim = trims[source],
                      .isForTranslation = form == ModuleForm::Named};
        raw.digest = Digest::of(encode(raw.job, raw.trim, raw.isForTranslation));
        const std::scoped_lock lock(mutex_);
        const auto [known, isNew] = indices_.emplace(raw.digest, modules_.size());
        if (isNew) modules_.push_back(std::move(raw));
        indices.push_back(known->second);
    }
    return indices;
}

BuiltVariant ModuleCollector::add(const Variant& variant, const CompiledVariant& compiled) {
    const Settings& settings = recipe_.settings;
    const std::vector<InterfaceTrim> trims = trimsFor(recipe_, variant, compiled);
    BuiltVariant built{&variant};
    built.modules = addModules(variant, compiled, trims, ModuleForm::Shipped);
    built.debugModules = addModules(variant, compiled, trims, ModuleForm::Debug);
    built.namedModules = addModules(variant, compiled, trims, ModuleForm::Named);

    auto reflection = std::make_shared<ProgramReflection>(ProgramReflection::of(reflectionsOf(compiled)));
    if (variant.target.isVulkan()) {
        Needs needs(reflection->requirements.emplace(requirementsOf(variant.target)));
        addInterfaceNeeds(*reflection, needs);
        reflection->sharedSets.assign(settings.sharedSets.begin(), settings.sharedSets.end());
    }
    const bool isAlone = settings.permutations.empty() && settings.namedVariants.empty();
    const Digest digest = isAlone ? Digest() : Digest::of(reflectionJson(*reflection));
    const std::scoped_lock lock(mutex_);
    built.reflection = interfaces_.emplace(digest, std::move(reflection)).first->second;
    return built;
}

std::vector<RawModule> ModuleCollector::take(std::span<BuiltVariant> variants) {
    std::vector<RawModule> ordered;
    std::vector<std::optional<size_t>> places(modules_.size());
    for (BuiltVariant& variant : variants) {
        for (std::vector<size_t>* form : {&variant.modules, &variant.debugModules, &variant.namedModules}) {
            for (size_t source = 0; source < form->size(); ++source) {
                size_t& index = (*form)[source];
                std::optional<size_t>& place = places[index];
                if (!place) {
                    place = ordered.size();
                    ordered.emplace_back(std::move(modules_[index])).source = recipe_.program.sources[source].path;
                }
                index = *place;
            }
        }
    }
    modules_ = {};
    return ordered;
}

}  // namespace shaderkiln
