#pragma once

#include <span>

#include "tests/execution/device.hpp"
#include "tests/execution/script.hpp"

namespace shaderkiln::tests {

/// Runs a compute module once, and returns what each binding then holds. A buffer is as long as its contents.
std::map<uint32_t, Bytes> dispatch(const Device& device, std::span<const uint32_t> module, const Script& script);

}  // namespace shaderkiln::tests
