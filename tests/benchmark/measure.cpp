#include "tests/benchmark/measure.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstring>

#include "plugin/base/failure.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): not every system declares it.

namespace shaderkiln::benchmark {

Measurement measure(Command command, const char* input) {
    std::vector<char*> words;
    for (std::string& word : command) words.push_back(word.data());
    words.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input, O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);

    const auto start = std::chrono::steady_clock::now();
    pid_t child = 0;
    const int error = posix_spawnp(&child, words.front(), &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) fail("cannot start '{}': {}", command.front(), std::strerror(error));
    int status = 0;
    rusage usage{};
    wait4(child, &status, 0, &usage);
    const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;

#ifdef __APPLE__
    constexpr double bytesPerUnit = 1;
#else
    constexpr double bytesPerUnit = 1024;
#endif
    const auto millisecondsOf = [](timeval time) {
        return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_usec) / 1e3;
    };
    return {status == 0, elapsed.count(), static_cast<double>(usage.ru_maxrss) * bytesPerUnit / 1e6,
            millisecondsOf(usage.ru_utime) + millisecondsOf(usage.ru_stime)};
}

Measurement measureSuccess(const Command& command, const char* input) {
    const Measurement measurement = measure(command, input);
    if (measurement.succeeded) return measurement;
    std::string line;
    for (const std::string& word : command) appendItem(line, word, " ");
    fail("this command failed: {}", line);
}

double timeOf(const Command& command) {
    return measureSuccess(command).milliseconds;
}

double median(std::vector<double> values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

}  // namespace shaderkiln::benchmark
