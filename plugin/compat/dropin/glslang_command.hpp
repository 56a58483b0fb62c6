#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/context/options.hpp"
#include "plugin/compat/dropin/optimizer_choice.hpp"
#include "plugin/compat/glslang_library/defaults.hpp"
#include "plugin/compat/glslang_library/text.hpp"

namespace shaderkiln {

/// A glslang command line.
struct GlslangCommand {
    std::vector<std::string> inputs;
    bool readStandardInput = false;
    std::optional<Stage> forcedStage;
    CompileOptions options = glslangDefaults();
    std::optional<MinorVersion> forcedSpirv;

    bool preprocessOnly = false;
    bool link = false;
    OptimizerChoice optimizer;
    bool validate = false;
    bool requireValidation = false;

    bool printTree = false;
    bool printBuiltins = false;
    bool printReflection = false;
    QueryOptions query;
    PlaceStyle places;
    bool printListing = false;
    bool printAssembly = false;
    bool printFileNames = true;
    bool printLog = true;

    std::string output;
    bool hexadecimal = false;
    std::string variableName;
    std::string depfile;

    /// What `--help` and its like ask for. If there is any, nothing is compiled.
    std::string information;
    bool lacksInput = false;  ///< `information` is then the usage, and the call has failed.

    void addInput(std::string_view path);
};

/// Throws `Failure` for a flag or a combination that is not supported.
GlslangCommand parseGlslangCommand(std::span<const std::string_view> words);

}  // namespace shaderkiln
