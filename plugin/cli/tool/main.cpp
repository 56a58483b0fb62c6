#include "plugin/cli/tool/commands.hpp"
#include "plugin/system/console.hpp"

int main(int argc, char** argv) {
    using namespace shaderkiln;
    os::keepFreedMemory();
    try {
        return static_cast<int>(runCommandLine(commandLineWords(argc, argv)));
    } catch (const std::exception& error) {
        for (const char* piece : {"shaderkiln: error: ", error.what(), "\n"}) printError(piece);
        return static_cast<int>(ExitStatus::WrongCall);
    }
}
