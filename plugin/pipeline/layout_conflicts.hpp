#pragma once

#include "compiler/diag/diagnostics.hpp"
#include "compiler/reflect/reflection.hpp"

namespace shaderkiln {

/// Reports what keeps two stages from sharing a pipeline layout and specialization data: a binding with two descriptor
/// types, push constants that read the same bytes differently, or a specialization id with two types.
void findLayoutConflicts(const StageReflection& earlier, const StageReflection& later, Diagnostics& diagnostics);

}  // namespace shaderkiln
