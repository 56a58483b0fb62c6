// `sema` has the rules of the language, as free functions over `Checker` that build the tree. Its folders build on one
// another: `core`, `types`, `expressions`, `calls`, `qualifiers`, `declarations`. A rule is checked once, whatever the
// target. A mistake gives the error type, which fits everywhere, so that it causes only one message.

#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

/// What can only be judged once the whole unit has been read.
void finishUnit(Checker& checker);

}  // namespace shaderkiln
