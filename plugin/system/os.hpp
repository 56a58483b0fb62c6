#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

/// What the standard library cannot do. `os_posix.cpp` and `os_windows.cpp` hold the only operating-system calls.
namespace shaderkiln::os {

struct FileCloser {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

/// Equal for all the ways to open one file.
std::string fileIdentity(std::FILE* file);

/// The running program, with symbolic links resolved.
std::string executablePath();
extern const char* const executableSuffix;

/// The shared library that this code is part of.
std::string libraryPath();

uint32_t processId();

/// Where this system keeps a user's caches; empty if the environment does not say.
std::string userCacheFolder();

/// Whether `stream` is a terminal that understands ANSI escape sequences.
bool isTerminal(std::FILE* stream);

/// Asks the allocator to keep freed memory, which the next compile would otherwise have to fault in again. For our own
/// programs only, never for the plugin's host.
void keepFreedMemory();

/// Stops line ends from being translated.
void useBinaryMode(std::FILE* stream);

/// Keeps every other lock on that folder waiting, in any process or thread. It ends with its process, and leaves no
/// file. On a file system without locks it does nothing.
class FolderLock {
public:
    explicit FolderLock(const std::string& folder);
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock();

private:
    intptr_t handle_ = -1;
};

enum class ErrorStream : uint8_t { Inherit, Discard, JoinOutput };

/// A running program whose standard input and output lead to this one. It changes nothing about this process, which
/// may be the plugin's host.
class ChildProcess {
public:
    /// A bare name is looked for on the path. Throws `Failure` if the program cannot be started.
    ChildProcess(const std::string& program, ErrorStream errors, const std::vector<std::string>& arguments = {});
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess() {
        if (output_) wait();
    }

    /// False if the program has ended.
    bool send(std::string_view bytes);
    void endInput();
    std::FILE* output() const { return output_.get(); }
    /// Closes both streams, waits for the program to end, and returns its exit status, which is negative after a crash.
    int wait();

private:
    File input_;
    File output_;
    intptr_t handle_ = 0;
};

}  // namespace shaderkiln::os
