#pragma once

/// The keys of a project file, for the reader and the writer alike. `object` has `value` for a member, `path` for one
/// that holds paths, and `program` for a path that may also be a bare name.
namespace shaderkiln {

inline constexpr int projectFormat = 1;

void visitOptionKeys(auto& object, auto& options) {
    object.path("include_directories", options.includeDirectories);
    object.value("defines", options.defines);
    object.value("permutations", options.permutations);
    object.value("exclude", options.exclusions);
    object.value("variants", options.variants);
    object.value("target_env", options.targetEnvironment);
    object.value("target_spv", options.targetSpirv);
    object.value("optimize", options.optimize);
    object.value("default_optimize", options.defaultOptimize);
    object.value("optimizer", options.optimizer);
    object.value("disable_passes", options.disabledPasses);
    object.value("optimize_across_stages", options.acrossStages);
    object.value("debug_info", options.debugInfo);
    object.value("keep_names", options.keepNames);
    object.value("warnings_as_errors", options.warningsAsErrors);
    object.value("pedantic", options.pedantic);
    object.value("relaxed_rules", options.relaxedRules);
    object.value("severities", options.severities);
    object.value("validate", options.validate);
    object.value("require_validation", options.requireValidation);
    object.program("spirv_val", options.validator);
    object.value("translate", options.translations);
    object.value("embed", options.embed);
    object.value("embed_c", options.embedC);
    object.value("embed_namespace", options.embedNamespace);
    object.value("flat", options.flat);
    object.value("single", options.single);
    object.value("stage", options.stage);
}

void visitEntryKeys(auto& object, auto& group) {
    object.value("name", group.name);
    object.path("sources", group.sources);
    object.path("project", group.project);
    object.path("output_directory", group.output);
    object.path("embed_directory", group.embedFolder);
    object.path("pack", group.pack);
    visitOptionKeys(object, group.options);
}

void visitSourceKeys(auto& object, auto& source) {
    object.path("file", source.path);
    object.value("stage", source.stage);
    object.value("defines", source.defines);
}

void visitVariantKeys(auto& object, auto& variant) {
    object.value("name", variant.name);
    object.value("defines", variant.defines);
    object.value("target_env", variant.targetEnvironment);
    object.value("target_spv", variant.targetSpirv);
    object.value("optimize", variant.optimize);
}

}  // namespace shaderkiln
