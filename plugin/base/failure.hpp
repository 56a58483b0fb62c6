#pragma once

#include <stdexcept>

#include "compiler/base/format.hpp"

/// `base` has the small tools that every room uses, and in `system` all that touches the operating system. The drop-ins
/// link it, and a typical compile takes them 1.5 ms, so nothing here may run or load anything before it is called.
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
