#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "plugin/compat/dropin/optimizer_choice.hpp"
#include "plugin/compat/shaderc/defaults.hpp"

namespace shaderkiln {

/// A glslc command line.
struct GlslcCommand {
    /// From the least to the most restrictive, which wins if several are asked for.
    enum class Product : uint8_t { LinkedModule, Module, Assembly, Preprocessed, Dependencies };
    enum class Format : uint8_t { Binary, Numbers, CInitializer };

    struct Input {
        std::string path;  ///< "-" is standard input.
        std::optional<Stage> stage;
        bool stageIsForced = false;
        bool isAssembly = false;
    };

    std::vector<Input> inputs;
    CompileOptions options = shadercDefaults();
    Product product = Product::LinkedModule;
    std::optional<Format> format;
    OptimizerChoice optimizer;
    std::string output;

    bool writeDepfile = false;
    std::string depfile;
    std::string depfileTarget;

    /// What `--help` and its like ask for. If there is any, nothing is compiled.
    std::string information;

    // These apply to the inputs that follow them, or once all flags are known.
    std::optional<Stage> forcedStage;
    std::optional<MinorVersion> forcedSpirv;
    bool forcedGlsl = false;

    void addInput(std::string_view path);
};

/// Throws `Failure` for a flag or a combination that is not supported.
GlslcCommand parseGlslcCommand(std::span<const std::string_view> words);

}  // namespace shaderkiln
