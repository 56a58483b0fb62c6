#define WIN32_LEAN_AND_MEAN
#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <mutex>
#include <system_error>

#include "plugin/support/failure.hpp"
#include "plugin/system/console.hpp"
#include "plugin/system/files.hpp"
#include "plugin/system/os.hpp"

// The narrow functions take UTF-8, because utf8.manifest makes that the code page of every executable.
namespace shaderkiln::os {
namespace {

struct Pipe {
    File reader;
    File writer;
};

Pipe openPipe() {
    int ends[2];
    if (_pipe(ends, 1 << 16, _O_BINARY | _O_NOINHERIT) != 0) fail("cannot open a pipe");
    return {File(_fdopen(ends[0], "rb")), File(_fdopen(ends[1], "wb"))};
}

HANDLE handleOf(std::FILE* file) {
    return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file)));
}

HANDLE inheritable(std::FILE* file) {
    SetHandleInformation(handleOf(file), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return handleOf(file);
}

/// Quoted as the C runtime reads it: backslashes pair up before a quote, and stand for themselves elsewhere.
std::string commandLineWord(std::string_view text) {
    std::string word = "\"";
    size_t backslashes = 0;
    for (const char character : text) {
        if (character == '"') word.append(backslashes + 1, '\\');
        backslashes = character == '\\' ? backslashes + 1 : 0;
        word += character;
    }
    return word.append(backslashes, '\\') + '"';
}

std::string pathOf(HMODULE module) {
    std::string path(1 << 15, '\0');
    path.resize(GetModuleFileNameA(module, path.data(), static_cast<DWORD>(path.size())));
    return path;
}

}  // namespace

const char* const executableSuffix = ".exe";

std::string fileIdentity(std::FILE* file) {
    BY_HANDLE_FILE_INFORMATION information{};
    GetFileInformationByHandle(handleOf(file), &information);
    return formatText("{}:{}:{}", information.dwVolumeSerialNumber, information.nFileIndexHigh,
                      information.nFileIndexLow);
}

// The process heap does so already.
void keepFreedMemory() {}

std::string executablePath() {
    return pathOf(nullptr);
}

std::string libraryPath() {
    HMODULE library = nullptr;
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       reinterpret_cast<const char*>(&executableSuffix), &library);
    return pathOf(library);
}

uint32_t processId() {
    return GetCurrentProcessId();
}

std::string userCacheFolder() {
    return environmentVariable("LOCALAPPDATA");
}

bool isTerminal(std::FILE* stream) {
    DWORD mode = 0;
    return GetConsoleMode(handleOf(stream), &mode) &&
           SetConsoleMode(handleOf(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void useBinaryMode(std::FILE* stream) {
    _setmode(_fileno(stream), _O_BINARY);
}

// A folder cannot be locked, so this opens a file in it that nobody else may open, and that goes when it is closed.
FolderLock::FolderLock(const std::string& folder) {
    const std::string path = folder + "/.kiln-lock";
    // Access is also denied for a moment while the last holder's file is being deleted.
    for (int denials = 0; denials < 20; Sleep(5)) {
        const HANDLE file = CreateFileA(path.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS,
                                        FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, nullptr);
        handle_ = reinterpret_cast<intptr_t>(file);
        if (file != INVALID_HANDLE_VALUE) return;
        denials = GetLastError() == ERROR_SHARING_VIOLATION ? 0 : denials + 1;
    }
}

FolderLock::~FolderLock() {
    if (handle_ != -1) CloseHandle(reinterpret_cast<HANDLE>(handle_));
}

ChildProcess::ChildProcess(const std::string& program, ErrorStream errors, const std::vector<std::string>& arguments) {
    // A child of another thread must not inherit these pipes: it would keep them open.
    static std::mutex starting;
    const std::scoped_lock lock(starting);
    Pipe toChild = openPipe();
    Pipe fromChild = openPipe();

    STARTUPINFOA startup{};
    startup.cb = sizeof startup;
    startup.dwFlags = STARTF_USESTDHANDLES;
    startup.hStdInput = inheritable(toChild.reader.get());
    startup.hStdOutput = inheritable(fromChild.writer.get());
    startup.hStdError = errors == ErrorStream::Inherit ? handleOf(stderr) : INVALID_HANDLE_VALUE;
    if (errors == ErrorStream::JoinOutput) startup.hStdError = startup.hStdOutput;
    std::string commandLine = commandLineWord(program);
    for (const std::string& argument : arguments) commandLine += ' ' + commandLineWord(argument);
    PROCESS_INFORMATION child{};
    if (!CreateProcessA(nullptr, commandLine.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup, &child)) {
        fail("cannot start '{}': {}", program, std::system_category().message(static_cast<int>(GetLastError())));
    }
    CloseHandle(child.hThread);

    input_ = std::move(toChild.writer);
    output_ = std::move(fromChild.reader);
    handle_ = reinterpret_cast<intptr_t>(child.hProcess);
}

bool ChildProcess::send(std::string_view bytes) {
    return writeAll(input_.get(), bytes);
}

void ChildProcess::endInput() {
    input_.reset();
}

int ChildProcess::wait() {
    endInput();
    output_.reset();
    const auto process = reinterpret_cast<HANDLE>(handle_);
    WaitForSingleObject(process, INFINITE);
    DWORD status = 0;
    GetExitCodeProcess(process, &status);
    CloseHandle(process);
    // The code of an exception has its top bit set.
    return static_cast<int>(status);
}

}  // namespace shaderkiln::os
