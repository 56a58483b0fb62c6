#include "tests/support/shell.hpp"

#include <cstdlib>

#ifdef _WIN32
#include <process.h>

#include <chrono>
#include <thread>

#include "plugin/base/system/files.hpp"
#else
#include <sys/wait.h>
#endif

namespace shaderkiln::tests {

#ifdef _WIN32

// Wine starts a program of the host, but cannot wait for it.
int runScript(const std::string& path) {
    const std::string status = path + ".status";
    writeFile(path + ".outer", "sh \"${0%.outer}\"\necho $? >\"$0.part\" && mv \"$0.part\" \"${0%.outer}.status\"\n");
    _spawnl(_P_NOWAIT, "\\\\?\\unix\\bin\\sh", "sh", ('"' + path + ".outer\"").c_str(), nullptr);
    while (!exists(status)) std::this_thread::sleep_for(std::chrono::milliseconds(2));
    const int result = std::stoi(readRequiredFile(status));
    os::remove(status);
    os::remove(path + ".outer");
    return result;
}

void setVariable(const char* name, const std::string& value) {
    _putenv_s(name, value.c_str());
}

#else

int runScript(const std::string& path) {
    const int status = std::system(("exec sh '" + path + '\'').c_str());
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void setVariable(const char* name, const std::string& value) {
    if (value.empty()) {
        unsetenv(name);
    } else {
        setenv(name, value.c_str(), 1);
    }
}

#endif

}  // namespace shaderkiln::tests
