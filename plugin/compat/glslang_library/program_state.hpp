#pragma once

#include "plugin/compat/glslang_library/linked_program.hpp"

namespace shaderkiln::libglslang {

/// What stands behind a `TProgram`, which has none if memory ran out in its constructor.
struct ProgramState {
    using Items = std::vector<glslang::TObjectReflection>;

    struct Reflection {
        ActiveInterface active;
        Items uniforms, uniformBlocks, bufferVariables, bufferBlocks, counters, inputs, outputs;
    };

    static Items itemsOf(std::span<const ActiveItem> items);

    Log log;
    bool hasLinked = false;  ///< It may have failed.
    bool isLinked = false;
    /// Null for a program without shaders.
    std::shared_ptr<LinkedProgram> linked;
    std::array<Intermediate, EShLangCount> intermediates;
    std::vector<const glslang::TIoMapResolver*> resolvers;
    std::optional<Reflection> reflection;
};

}  // namespace shaderkiln::libglslang
