#include "plugin/emit/translate/lower/lower.hpp"

#include "plugin/emit/translate/lower/passes.hpp"

namespace shaderkiln::lower {

void Program::add(const TranslationRequest::Module& module) {
    Editor* const previous = stages_.empty() ? nullptr : &stages_.back();
    Editor& editor = stages_.emplace_back(module.words);
    // The other stages exist only in OpenGL, and have arrays of varyings or no place to copy them.
    if (module.stage == Stage::Vertex) simplifyInterface(nullptr, &editor);
    if (module.stage == Stage::Fragment) {
        if (!previous || previous->model() == spv::ExecutionModel::Vertex) simplifyInterface(previous, &editor);
        simplifyInterface(&editor, nullptr);
    }
    if (module.stage == Stage::Compute && language_.isForFxc()) requireUniformityForFxc(module.words);
}

std::vector<uint32_t> Program::finish(size_t index) {
    Editor& editor = stages_[index];
    if (stages_.size() == 1 && editor.model() == spv::ExecutionModel::Vertex) simplifyInterface(&editor, nullptr);
    dropFirstComponents(editor);
    dropPrints(editor);
    storeSharedInitializers(editor);
    resolveSpecializedParts(editor);
    if (language_.isOpenGl()) {
        separateWorkgroupSize(editor);
        restoreDiscards(editor);
    } else {
        expandGathers(editor);
    }
    if (language_.family == Language::Family::Hlsl) {
        requireShaderModel(editor, language_);
        expandArithmetic(editor);
        splitBufferArrays(editor);
        adaptHints(editor, language_);
    }
    if (language_.isForFxc()) {
        makeStoresAddressable(editor);
        clampLocalIndices(editor);
    }
    if (language_.family != Language::Family::Msl) flattenBlocks(editor, language_);
    avoidReservedNames(editor, language_);
    keepStepsApart(editor);
    return editor.write();
}

}  // namespace shaderkiln::lower
