#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

/// Finds the name that a mistyped one is most likely meant to be.
class NearMiss {
public:
    explicit NearMiss(Name written);

    void consider(std::string_view candidate);
    void considerSymbols(const Checker& checker);
    void considerWords(const Checker& checker, EnumSet<lang::WordKind> kinds);
    /// Adds "did you mean", if something came close.
    void suggest(Diagnostic& diagnostic) const;

private:
    std::string_view written_;
    std::string_view best_;
    size_t bestDistance_;
};

}  // namespace shaderkiln
