// `compiler/` turns GLSL into SPIR-V and reflection, and this is its one entry point. It works in memory: it has no
// global state, reads no environment, and reaches files only through `FileSystem`. Nothing runs at start-up, and the
// same sources and options give the same bytes on any machine.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/base/file_system.hpp"
#include "compiler/compat/active_interface.hpp"
#include "compiler/context/dependencies.hpp"
#include "compiler/context/options.hpp"
#include "compiler/link/stage_ends.hpp"
#include "compiler/reflect/reflection.hpp"

namespace shaderkiln {

struct Index;
struct ModuleOrigins;

/// Where a text goes on with another of GLSL's source strings, whose lines count from 1 again.
struct SourceString {
    size_t offset = 0;
    std::string name;  ///< Without one, the string's number stands for it.
};

struct Source {
    /// Names the source in messages; quoted includes are looked for beside it.
    std::string path;
    /// The file's bytes, as saved.
    std::string text;
    /// `#pragma shader_stage` overrides this, and is needed without it.
    std::optional<Stage> stage;
    /// For this source alone, after those of the options.
    std::vector<MacroOption> macros;
    /// `stage` holds whatever the pragma says.
    bool stageIsForced = false;
    /// If the text is joined from several strings: those after the first.
    std::vector<SourceString> laterStrings;
};

/// How far `link` compares one stage with the next.
enum class StageMatching : uint8_t {
    Separate,  ///< Not at all: each stage is a module of its own.
    Program,   ///< Inputs must match the previous stage's outputs, and shared uniforms must agree.
};

/// The sources of one program on their way to SPIR-V: `add` each, `link` once, then ask for results. Every step
/// returns whether it found no error, and appends to `diagnostics()`. Compilations share nothing, so each thread may
/// have its own.
class Compilation {
public:
    /// `files` serves `#include`, and must outlive the compilation.
    Compilation(CompileOptions options, FileSystem& files);
    Compilation(const Compilation&) = delete;
    Compilation& operator=(const Compilation&) = delete;
    ~Compilation();

    /// For a caller that learns of options step by step. Each step reads them anew, apart from those for diagnostics.
    CompileOptions& options();

    /// Runs only the preprocessor, and returns its output.
    std::optional<std::string> preprocess(Source source);
    /// Runs only the preprocessor, for the sake of `dependencies()`.
    bool scan(Source source);

    /// Parses and checks a unit. Several units may belong to one stage.
    bool add(Source source);
    /// Merges the units of each stage and completes them. Every `add` must have succeeded.
    bool link(StageMatching matching);
    /// Under `isMappedLater`: assigns and shifts the locations and bindings of the linked program.
    void map();

    /// The stages of the units, in pipeline order.
    std::vector<Stage> stages() const;
    /// The stage of the latest unit, once `add` or `scan` has found it.
    std::optional<Stage> latestStage() const;
    /// Whether `add` gave up on the latest unit because nothing names its stage.
    bool latestLacksStage() const;
    /// The `#version` of the latest unit that `add` has read, if it has one.
    std::optional<LanguageVersion> latestStatedVersion() const;

    /// A linked stage's module, optimized if the options say so. The target must be a SPIR-V one.
    std::optional<std::vector<uint32_t>> generateSpirv(Stage stage, ModuleOrigins* origins = nullptr);
    /// A linked stage's interface.
    StageReflection reflect(Stage stage) const;
    /// What the linked stages use, in the terms of OpenGL's program interface queries.
    ActiveInterface queryInterface(const QueryOptions& options) const;

    /// The latest unit's tree in glslang's format. Linking changes units, so ask before it.
    std::string dumpLatestUnit() const;
    /// The built-in variables and functions of the latest unit's version and stage.
    std::string dumpLatestBuiltins() const;
    /// A stage's tree in glslang's format, after `link`, even a failed one.
    std::string dumpStage(Stage stage) const;

    std::span<const Diagnostic> diagnostics() const;
    const SourceMap& sources() const;
    /// Of all sources so far, failed ones too.
    const Dependencies& dependencies() const;
    MacroUse useOfMacro(std::string_view name) const;
    /// Whether another definition of the macro among the options, or none, could give another result.
    bool dependsOnMacro(std::string_view name) const;
    /// What the latest unit takes from and gives to its neighbours. Ask before linking.
    StageEnds latestEnds() const;
    /// Null unless the options ask for one.
    const Index* index() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace shaderkiln
