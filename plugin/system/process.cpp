#include "plugin/system/process.hpp"

#include "plugin/system/files.hpp"
#include "plugin/system/os.hpp"

namespace shaderkiln {

ProgramResult runProgram(const std::string& program, const std::vector<std::string>& arguments,
                         std::string_view input) {
    os::ChildProcess child(program, os::ErrorStream::JoinOutput, arguments);
    // A program that does not read its input says why.
    child.send(input);
    child.endInput();
    ProgramResult result;
    readAll(child.output(), result.output);
    result.status = child.wait();
    return result;
}

}  // namespace shaderkiln
