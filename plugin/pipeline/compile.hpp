#pragma once

#include <string>
#include <vector>

#include "compiler/reflect/reflection.hpp"
#include "depscan/include_graph.hpp"
#include "plugin/pipeline/snapshot.hpp"

/// One variant of a program through the compiler.
namespace shaderkiln {

struct CompiledModule {
    std::vector<uint32_t> words;
    StageReflection reflection;
};

struct CompiledVariant {
    bool succeeded = false;
    /// One for each source, if it succeeded and the target has SPIR-V.
    std::vector<CompiledModule> modules;
    std::vector<Message> messages;
    /// For each axis, what any source has asked about its macro.
    std::vector<MacroUse> axisUses;
    /// The linked stages in glslang's format, if they were asked for.
    std::string trees;
};

enum class Trees : bool { Discard, Keep };

CompiledVariant compileVariant(Snapshot& snapshot, const Variant& variant, Trees trees = Trees::Discard,
                               Edition edition = Edition::Shipped);

struct ScannedSource {
    bool succeeded = false;
    IncludeGraph graph;
    std::vector<Message> messages;
};

/// Only preprocesses. There is one result for each source.
std::vector<ScannedSource> scanVariant(Snapshot& snapshot, const Variant& variant);

}  // namespace shaderkiln
