// `context` has what the phases of one compilation share: its options, its memory, its diagnostics, and what it has
// learnt about its inputs. It is data without rules. Nothing here is shared between compilations, so none of it needs a
// lock.

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/base/arena.hpp"
#include "compiler/base/names.hpp"
#include "compiler/context/dependencies.hpp"
#include "compiler/context/index.hpp"
#include "compiler/context/options.hpp"
#include "compiler/diag/diagnostics.hpp"

namespace shaderkiln {

/// What all phases and all units of one compilation share.
struct Workspace {
    explicit Workspace(CompileOptions compileOptions)
        : options(std::move(compileOptions)),
          diagnostics(sources, options.warnings, options.target.isSpirv() ? options.lapses : LapsePolicy::Refuse,
                      options.warningsByKind) {}

    CompileOptions options;
    Arena arena;
    NameTable names{arena};
    std::vector<std::shared_ptr<const std::string>> texts;  ///< The storage behind `sources`.
    SourceMap sources;
    Diagnostics diagnostics;
    NameMap<MacroUse> macroUses;
    /// Null unless the options ask for it.
    std::unique_ptr<Index> index = options.keepsIndex ? std::make_unique<Index>() : nullptr;
};

}  // namespace shaderkiln
