#pragma once

#include <vector>

#include "compiler/context/workspace.hpp"

namespace shaderkiln {

/// The braces of the current declaration. The grammar notices a missing `}` long after its place, so the indentation
/// has to say which one it is.
class Braces {
public:
    explicit Braces(Workspace& workspace) : sources_(workspace.sources), diagnostics_(workspace.diagnostics) {}

    void open(SourceLoc loc) { open_.push_back(loc); }
    void close(SourceLoc loc);
    int depth() const { return static_cast<int>(open_.size()); }

    /// Whether that token starts a line that is indented as if no brace were open.
    bool looksGlobal(SourceLoc loc) const;
    /// Takes back what has been reported since the brace's place, and goes on as if all were closed.
    void reportMissing(SourceLoc noticedAt);

private:
    struct Pair {
        SourceLoc open;
        SourceLoc close;
    };

    std::string_view indentationAt(SourceLoc loc) const;
    SourceLoc findUnclosed() const;
    /// The start of the first line after `brace` that is indented no more than its own; nowhere if there is none.
    SourceLoc findOutdent(SourceLoc brace) const;

    const SourceMap& sources_;
    Diagnostics& diagnostics_;
    std::vector<SourceLoc> open_;
    std::vector<Pair> closed_;  ///< Within the outermost open one, in the order of closing.
};

}  // namespace shaderkiln
