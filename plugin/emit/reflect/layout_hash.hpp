#pragma once

#include "plugin/emit/reflect/program_reflection.hpp"

namespace shaderkiln {

/// Changes when a host's code has to: with bindings, the members of blocks, push constants, the ids and types of
/// specialization constants, vertex inputs, fragment outputs and workgroups. Names count, since only they show that two
/// things of one type have changed places. Hosts store the hash, so what goes into it must not change.
uint64_t layoutHashOf(const ProgramReflection& reflection);

}  // namespace shaderkiln
