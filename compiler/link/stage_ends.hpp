#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace shaderkiln {

struct Shader;

/// All that linking for Vulkan looks at in a stage, in a form that outlives its compilation. With it, a stage that is
/// the same in many variants is compiled once, and not once beside each form of its neighbour.
struct StageEnds {
    struct End {
        uint32_t location = 0;
        uint32_t component = 0;
        std::string type;  ///< Without names, and without the size of a vector.
        uint32_t rows = 0;
        bool used = false;
    };

    /// A built-in, with what is known of the sizes of its arrays. Linking shares that.
    struct Builtin {
        std::string name;
        std::string sizes;
    };

    /// False if these lists do not say all: there is a varying without a location, or a stage is passed through.
    bool isComplete = true;
    std::vector<End> inputs;
    std::vector<End> outputs;
    std::vector<Builtin> builtinInputs;
    std::vector<Builtin> builtinOutputs;
};

StageEnds endsOf(const Shader& shader);

/// True only if `matchStages` would neither report nor change anything in these two. It may also be false then.
bool fitAsTheyAre(const StageEnds& producer, const StageEnds& consumer);

}  // namespace shaderkiln
