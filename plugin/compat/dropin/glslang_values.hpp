#pragma once

#include "compiler/context/options.hpp"
#include "plugin/compat/dropin/flags.hpp"

/// glslang's flags that take several values. Each function starts at the flag's first value.
namespace shaderkiln::glslang_values {

/// `[stage] base`, or `[stage] base set base set ...`
void shiftBindings(CompileOptions& options, ResourceClass resources, Arguments& arguments);
/// `[stage] set`, or `stage name set binding ...`
void setResourceSet(CompileOptions& options, Arguments& arguments);
/// `name:location`
void setUniformLocation(CompileOptions& options, Arguments& arguments);
/// `name set binding`
void setDefaultUniformBlock(CompileOptions& options, Arguments& arguments);
/// `name set`
void setAtomicCounterBlock(CompileOptions& options, Arguments& arguments);
/// `name storage`
void setBlockStorage(CompileOptions& options, Arguments& arguments);

}  // namespace shaderkiln::glslang_values
