#pragma once

#include <stdexcept>

#include "compiler/base/format.hpp"

namespace shaderkiln {

/// The call or the environment is wrong. What is wrong with a shader is a diagnostic instead.
class Failure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

template <typename... Args>
[[noreturn]] void fail(Pattern<Args...> pattern, const Args&... arguments) {
    throw Failure(formatText<Args...>(pattern, arguments...));
}

}  // namespace shaderkiln
