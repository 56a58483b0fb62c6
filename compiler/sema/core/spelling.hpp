#pragma once

#include "compiler/base/near_miss.hpp"
#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

/// A name that means nothing, and the one in the shader that it may be meant to be.
class MistypedName : public NearMiss {
public:
    explicit MistypedName(Name written) : NearMiss(written.text()) {}

    void considerSymbols(const Checker& checker);
    void considerWords(const Checker& checker, EnumSet<lang::WordKind> kinds);
    /// Adds "did you mean", if something came close.
    void suggest(Diagnostic& diagnostic) const;
};

}  // namespace shaderkiln
