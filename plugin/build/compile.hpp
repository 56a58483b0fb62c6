#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "compiler/reflect/reflection.hpp"
#include "depscan/include_graph.hpp"
#include "plugin/build/snapshot.hpp"

/// One variant of a program through the compiler.
namespace shaderkiln {

struct CompiledModule {
    std::map<ModuleForm, std::vector<uint32_t>> forms;
    StageReflection reflection;
};

/// What compiles have asked about the macros of `varyingMacrosOf`.
struct MacroReads {
    struct Macro {
        MacroUse use;
        /// Whether another definition could have given another result.
        bool matters = false;
        /// Those of its values that are names, and that an `#if` has found undefined.
        std::set<std::string> unknownValues;
    };
    std::vector<Macro> macros;

    std::vector<bool> matters() const;
    void add(const Compilation& compilation, const Settings& settings, const Variant& variant);
    void add(const MacroReads& other);
};

struct CompiledVariant {
    bool succeeded = false;
    /// One for each source, if it succeeded and the target has SPIR-V.
    std::vector<std::shared_ptr<const CompiledModule>> modules;
    std::vector<Message> messages;
    MacroReads reads;
    /// The linked stages in glslang's format, if they were asked for.
    std::string trees;
    /// Of a source that was compiled alone.
    StageEnds ends;
};

/// Those of its modules.
std::vector<Message> messagesOf(const Compilation& compilation);
std::vector<const StageReflection*> reflectionsOf(const CompiledVariant& compiled);

enum class Trees : bool { Discard, Keep };

CompiledVariant compileVariant(Snapshot& snapshot, const Variant& variant, Trees trees = Trees::Discard);

/// One of the program's sources as if there were no other.
CompiledVariant compileAlone(Snapshot& snapshot, size_t source, const Variant& variant);

/// Puts together the results of `compileAlone` for all the sources, if that is just what `compileVariant` would give.
/// It is not where the stages have to learn from each other, or there is something to be said about two of them.
std::optional<CompiledVariant> joinStages(const Recipe& recipe, const Variant& variant,
                                          std::span<const std::shared_ptr<const CompiledVariant>> stages);

/// Compiles a variant that has compiled before, so that a message can point into its sources. `inspect` gets each link.
void inspectVariant(Snapshot& snapshot, const Variant& variant, const std::function<void(Compilation&)>& inspect);

struct ScannedSource {
    bool succeeded = false;
    IncludeGraph graph;
    std::vector<Message> messages;
};

/// Only preprocesses. There is one result for each source.
std::vector<ScannedSource> scanVariant(Snapshot& snapshot, const Variant& variant);

}  // namespace shaderkiln
