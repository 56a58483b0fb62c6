#pragma once

#include <string>

namespace shaderkiln::tests {

#ifdef _WIN32
inline constexpr bool onWindows = true;
#else
inline constexpr bool onWindows = false;
#endif

/// Runs the file with a POSIX shell, and returns its exit status. A test for Windows runs under Wine, and borrows the
/// shell of the system around it.
int runScript(const std::string& path);

/// In this process's environment. An empty value removes it.
void setVariable(const char* name, const std::string& value);

}  // namespace shaderkiln::tests
