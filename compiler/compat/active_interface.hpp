#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "compiler/lang/stage.hpp"

/// What a program uses, in the terms of OpenGL 4.6 §7.3.1 and with glslang's ways of naming and counting.
namespace shaderkiln {

struct Shader;

struct QueryOptions {
    bool strictArraySuffix = false;  ///< Indices within a block are part of the name: `U.lights[1].color`.
    bool basicArraySuffix = false;   ///< An array of scalars, vectors, matrices or samplers ends in `[0]`.
    bool intermediateIo = false;     ///< The pipeline's ends are the first and last stages, whichever those are.
    bool separateBuffers = false;
    bool allBlockVariables = false;  ///< Also the unused members of a block that is used.
    bool allIoVariables = false;
    bool unwrapIoBlocks = false;
    /// A block of that storage whose layout is `shared` or `std140` is active as a whole.
    bool wholeUniformBlocks = false;
    bool wholeBufferBlocks = false;
};

/// A variable or a block. What does not apply to it is -1.
struct ActiveItem {
    std::string name;
    int64_t offset = -1;
    int64_t glType = -1;
    int64_t size = 1;    ///< Of a block in bytes, and otherwise in elements.
    int64_t index = -1;  ///< Of the block.
    int64_t binding = -1;
    StageSet stages;
    int64_t memberCount = -1;
    uint64_t arrayStride = 0;
    uint64_t topLevelArrayStride = 0;
};

/// Each list is in order of first use.
struct ActiveInterface {
    std::vector<ActiveItem> uniforms;
    std::vector<ActiveItem> uniformBlocks;
    std::vector<ActiveItem> bufferVariables;
    std::vector<ActiveItem> bufferBlocks;
    std::vector<ActiveItem> inputs;
    std::vector<ActiveItem> outputs;
    std::array<uint32_t, 3> localSize{};  ///< Of the compute stage.
};

/// `stages` are linked, and in pipeline order.
ActiveInterface findActiveInterface(std::span<const Shader* const> stages, const QueryOptions& options);

}  // namespace shaderkiln
