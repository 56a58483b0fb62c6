#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

/// What can only be judged once the whole unit has been read.
void finishUnit(Checker& checker);

}  // namespace shaderkiln
