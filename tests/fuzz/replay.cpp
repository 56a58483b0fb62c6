// Stands in for libFuzzer: gives the target each file that is named.

#include <span>

#include "plugin/base/system/files.hpp"
#include "tests/fuzz/target.hpp"

// Replaying mutates nothing.
size_t LLVMFuzzerMutate(uint8_t*, size_t size, size_t) {
    return size;
}

int main(int argc, char** argv) {
    for (const char* path : std::span(argv + 1, argv + argc)) {
        const std::string bytes = shaderkiln::readRequiredFile(path);
        LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
        std::fprintf(stderr, "Executed %s\n", path);
    }
}
