#pragma once

#include <string>

#include "compiler/opt/ir/module.hpp"

namespace shaderkiln::opt {

/// The functions as text, for tests and for hunting faults; docs/optimizer.md shows an example. Values and blocks are
/// numbered as they are first mentioned, so the text does not change with what is not shown. `marked` gets an arrow.
std::string print(const Module& module, Id marked = none);

}  // namespace shaderkiln::opt
