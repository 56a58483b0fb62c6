#include "plugin/system/console.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "plugin/support/failure.hpp"
#include "plugin/system/files.hpp"
#include "plugin/system/os.hpp"

namespace shaderkiln {

void printOutput(std::string_view bytes) {
    os::useBinaryMode(stdout);
    if (!writeAll(stdout, bytes)) fail("cannot write to standard output: {}", std::strerror(errno));
}

void printError(std::string_view text) noexcept {
    writeAll(stderr, text);
}

std::string readStandardInput() {
    os::useBinaryMode(stdin);
    std::string bytes;
    if (!readAll(stdin, bytes)) fail("cannot read standard input: {}", std::strerror(errno));
    return bytes;
}

std::string environmentVariable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

}  // namespace shaderkiln
