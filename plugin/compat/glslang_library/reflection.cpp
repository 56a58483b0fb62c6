#include <algorithm>
#include <cstdio>

#include "plugin/compat/glslang_library/program_state.hpp"
#include "plugin/compat/glslang_library/settings.hpp"

namespace shaderkiln::libglslang {
namespace {

using Reflection = ProgramState::Reflection;
using List = ProgramState::Items Reflection::*;

Reflection reflectionOf(ActiveInterface active, const QueryOptions& options) {
    constexpr int atomicCounterType = 0x92DB;  // GL_UNSIGNED_INT_ATOMIC_COUNTER
    Reflection reflection{.uniforms = ProgramState::itemsOf(active.uniforms),
                          .uniformBlocks = ProgramState::itemsOf(active.uniformBlocks),
                          .bufferVariables = ProgramState::itemsOf(active.bufferVariables),
                          .bufferBlocks = ProgramState::itemsOf(active.bufferBlocks),
                          .inputs = ProgramState::itemsOf(active.inputs),
                          .outputs = ProgramState::itemsOf(active.outputs)};
    std::ranges::copy_if(reflection.uniforms, std::back_inserter(reflection.counters),
                         [&](const glslang::TObjectReflection& item) {
                             return options.separateBuffers && item.glDefineType == atomicCounterType;
                         });
    reflection.active = std::move(active);
    return reflection;
}

std::span<const glslang::TObjectReflection> itemsIn(const ProgramState* state, List list) {
    if (!state || !state->reflection) return {};
    return (*state->reflection).*list;
}

int countOf(const ProgramState* state, List list) {
    return static_cast<int>(itemsIn(state, list).size());
}

const glslang::TObjectReflection& itemAt(const ProgramState* state, List list, int index) {
    static const glslang::TObjectReflection none;
    return index >= 0 && index < countOf(state, list) ? itemsIn(state, list)[static_cast<size_t>(index)] : none;
}

int indexOfName(const ProgramState* state, std::initializer_list<List> lists, std::string_view name) {
    for (const List list : lists) {
        const std::span<const glslang::TObjectReflection> items = itemsIn(state, list);
        const auto found = std::ranges::find(items, name, &glslang::TObjectReflection::name);
        if (found != items.end()) return static_cast<int>(found - items.begin());
    }
    return -1;
}

}  // namespace

ProgramState::Items ProgramState::itemsOf(std::span<const ActiveItem> items) {
    Items converted;
    for (const ActiveItem& item : items) {
        glslang::TObjectReflection& added = converted.emplace_back();
        added.name = item.name;
        added.offset = static_cast<int>(item.offset);
        added.glDefineType = static_cast<int>(item.glType);
        added.size = static_cast<int>(item.size);
        added.index = static_cast<int>(item.index);
        added.numMembers = static_cast<int>(item.memberCount);
        added.arrayStride = static_cast<int>(item.arrayStride);
        added.topLevelArrayStride = static_cast<int>(item.topLevelArrayStride);
        added.stages = static_cast<EShLanguageMask>(glslangStageMask(item.stages));
        added.binding_ = static_cast<std::ptrdiff_t>(item.binding);
    }
    return converted;
}

}  // namespace shaderkiln::libglslang

namespace glslang {

using namespace shaderkiln;
using namespace shaderkiln::libglslang;

bool TProgram::buildReflection(int options) {
    return state_ && state_->isLinked && !state_->reflection && state_->log.guard([&] {
        const QueryOptions query = queryOptionsOf(options);
        state_->reflection =
            reflectionOf(state_->linked ? state_->linked->queryInterface(query) : ActiveInterface(), query);
        return true;
    });
}

void TProgram::dumpReflection() {
    if (!state_ || !state_->reflection) return;
    state_->log.guard([&] {
        std::fputs(glslangReflection(state_->reflection->active).c_str(), stdout);
        return true;
    });
}

unsigned TProgram::getLocalSize(int axis) const {
    const bool isKnown = state_ && state_->reflection && axis >= 0 && axis < 3;
    return isKnown ? state_->reflection->active.localSize[static_cast<size_t>(axis)] : 0;
}

int TObjectReflection::getBinding() const {
    return static_cast<int>(binding_);
}

// clang-format off
int TProgram::getNumUniformVariables() const { return countOf(state_, &Reflection::uniforms); }
int TProgram::getNumUniformBlocks() const { return countOf(state_, &Reflection::uniformBlocks); }
int TProgram::getNumBufferVariables() const { return countOf(state_, &Reflection::bufferVariables); }
int TProgram::getNumBufferBlocks() const { return countOf(state_, &Reflection::bufferBlocks); }
int TProgram::getNumAtomicCounters() const { return countOf(state_, &Reflection::counters); }
int TProgram::getNumPipeInputs() const { return countOf(state_, &Reflection::inputs); }
int TProgram::getNumPipeOutputs() const { return countOf(state_, &Reflection::outputs); }

using Item = const TObjectReflection&;
Item TProgram::getUniform(int index) const { return itemAt(state_, &Reflection::uniforms, index); }
Item TProgram::getUniformBlock(int index) const { return itemAt(state_, &Reflection::uniformBlocks, index); }
Item TProgram::getBufferVariable(int index) const { return itemAt(state_, &Reflection::bufferVariables, index); }
Item TProgram::getBufferBlock(int index) const { return itemAt(state_, &Reflection::bufferBlocks, index); }
Item TProgram::getAtomicCounter(int index) const { return itemAt(state_, &Reflection::counters, index); }
Item TProgram::getPipeInput(int index) const { return itemAt(state_, &Reflection::inputs, index); }
Item TProgram::getPipeOutput(int index) const { return itemAt(state_, &Reflection::outputs, index); }
// clang-format on

int TProgram::getReflectionIndex(const char* name) const {
    return indexOfName(
        state_,
        {&Reflection::uniforms, &Reflection::uniformBlocks, &Reflection::bufferVariables, &Reflection::bufferBlocks},
        name);
}

int TProgram::getReflectionPipeIOIndex(const char* name, bool isInput) const {
    return indexOfName(state_, {isInput ? &Reflection::inputs : &Reflection::outputs}, name);
}

}  // namespace glslang
