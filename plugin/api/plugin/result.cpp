#include "plugin/api/plugin/result.hpp"

#include <cstring>

#include "compiler/base/paths.hpp"
#include "plugin/build/module_files.hpp"
#include "plugin/emit/outputs/manifest.hpp"
#include "plugin/emit/reflect/vulkan_values.hpp"
#include "plugin/model/variants.hpp"

namespace shaderkiln {
namespace {

ShaderkilnFileStatus publicStatus(FileContent::Status status) {
    switch (status) {
        case FileContent::Status::Read: return SHADERKILN_FILE_FOUND;
        case FileContent::Status::Missing: return SHADERKILN_FILE_MISSING;
        case FileContent::Status::Unreadable: break;
    }
    return SHADERKILN_FILE_UNREADABLE;
}

}  // namespace

void Result::setOutputs(const Recipe& recipe, OutputFiles files) {
    files_ = std::move(files);
    std::map<std::string, const OutputFile*> byName;
    for (const OutputFile& file : files_) {
        byName[file.name] = &file;
        outputs_.push_back({file.name.c_str(), file.bytes().data(), file.bytes().size()});
    }

    // The cache holds only files, so the manifest is what says which belong to a variant.
    const std::string& manifest = files_.back().bytes();
    const std::vector<Manifest::Variant> entries = readManifest(manifest, manifestName).variants;
    for (const Variant& variant : variantsOf(recipe.settings)) {
        const Manifest::Variant& entry = entries.at(variants_.size());
        std::vector<ShaderkilnDefine>& defines = defines_.emplace_back();
        for (const Define& macro : variant.defines) defines.push_back({keep(macro.name), keep(macro.value)});
        variantNames_.push_back(keep(variant.name));
        std::vector<ShaderkilnModule>& modules = modules_.emplace_back();
        for (const ProgramSource& source : recipe.program.sources) {
            modules.push_back(moduleOf(source, *byName.at(entry.modules.at(modules.size()).spirv)));
        }
        const OutputFile& reflection = *byName.at(entry.reflection);
        variants_.push_back({defines.data(), defines.size(), modules.data(), modules.size(), reflection.bytes().c_str(),
                             keep(withoutExtension(reflection.name))});
    }

    hash = keep(Digest::of(manifest).hex());
    variants = variants_.data();
    variant_count = variants_.size();
    variant_names = variantNames_.data();
    outputs = outputs_.data();
    output_count = outputs_.size();
}

void Result::setEmbedded(const Recipe& recipe, const ProgramOutputs& program) {
    for (const ModuleFile& file : moduleFilesOf(recipe, program))
        embedded_.push_back({keep(file.path), keep(file.bytes), file.bytes.size()});
    for (const OutputFile& file : program.embedded) {
        embedded_.push_back({keep(formatText("shaders/{}.{}", recipe.program.name, file.name)), keep(file.bytes()),
                             file.bytes().size()});
    }
    embedded = embedded_.data();
    embedded_count = embedded_.size();
}

void Result::setPack(std::string bytes) {
    const OutputFile& file = files_.emplace_back(OutputFile{"shaders.pack", Blob(std::move(bytes))});
    hash = keep(file.content.digest().hex());
    outputs = &outputs_.emplace_back(ShaderkilnOutput{file.name.c_str(), file.bytes().data(), file.bytes().size()});
    output_count = 1;
    status = SHADERKILN_DONE;
}

ShaderkilnModule Result::moduleOf(const ProgramSource& source, const OutputFile& file) {
    const auto [known, isNew] = code_.try_emplace(file.name, file.bytes().size() / sizeof(uint32_t));
    const std::span<uint32_t> code = known->second;
    if (isNew) std::memcpy(code.data(), file.bytes().data(), code.size_bytes());
    return {.stage = keep(suffixOf(source.stage)),
            .vulkan_stage = vulkanStageFlags({source.stage}),
            .source = keep(source.path),
            .code = code.data(),
            .code_size = code.size_bytes(),
            .hash = keep(withoutExtension(file.name))};
}

void Result::setDependencies(const std::map<std::string, FileContent>& lookups) {
    for (const auto& [path, file] : lookups) {
        const bool found = file.status == FileContent::Status::Read;
        dependencies_.push_back(
            {keep(path), publicStatus(file.status), keep(found ? Digest::of(file.bytes).hex() : "")});
    }
    dependencies = dependencies_.data();
    dependency_count = dependencies_.size();
}

ShaderkilnRemark Result::remarkAt(const Place& place, const std::string& text) {
    return {keep(place.file), place.line, place.column, keep(text)};
}

void Result::addDiagnostic(const Message& message) {
    std::vector<ShaderkilnRemark>& notes = notes_.emplace_back();
    for (const Message::Note& note : message.notes) notes.push_back(remarkAt(note.place, note.text));
    diagnostics_.push_back({.severity = message.severity == Severity::Error ? SHADERKILN_ERROR : SHADERKILN_WARNING,
                            .id = keep(message.id),
                            .remark = remarkAt(message.place, message.text),
                            .notes = notes.data(),
                            .note_count = notes.size(),
                            .rendered = keep(message.rendered)});
    diagnostics = diagnostics_.data();
    diagnostic_count = diagnostics_.size();
}

}  // namespace shaderkiln
