#include "plugin/base/system/console.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "compiler/base/text.hpp"
#include "plugin/base/failure.hpp"
#include "plugin/base/system/files.hpp"
#include "plugin/base/system/os.hpp"

namespace shaderkiln {

namespace {

/// Space separates words, and double quotes keep one together. A backslash stands for itself, as paths on Windows
/// need, except before a quote, where backslashes pair up.
std::vector<std::string> splitResponseFile(std::string_view text, const std::string& path) {
    std::vector<std::string> words;
    bool isQuoted = false;
    bool isInWord = false;
    size_t backslashes = 0;
    for (const char character : text) {
        const bool separates = !isQuoted && std::string_view(" \t\r\n").find(character) != std::string_view::npos;
        if (!std::exchange(isInWord, !separates) && !separates) words.emplace_back();
        if (character == '"') words.back().resize(words.back().size() - (backslashes + 1) / 2);
        if (character == '"' && backslashes % 2 == 0) {
            isQuoted = !isQuoted;
        } else if (!separates) {
            words.back() += character;
        }
        backslashes = character == '\\' ? backslashes + 1 : 0;
    }
    if (isQuoted) fail("in the response file '{}', a quote is never closed", path);
    return words;
}

void addWord(std::string word, std::vector<std::string>& words, int depth) {
    const std::string path = word.starts_with('@') ? word.substr(1) : "";
    // A shader's own name may start with '@'.
    if (path.empty() || !exists(path) || exists(word)) return words.push_back(std::move(word));
    constexpr int deepest = 4;
    if (depth == deepest)
        fail("the response file '{}' names itself, or they are nested more than {} deep", path, deepest);
    const std::string text = readRequiredFile(path);
    if (isUtf16(text)) fail("the response file '{}' is saved as UTF-16; save it as UTF-8", path);
    for (std::string& inner : splitResponseFile(withoutByteOrderMark(text), path))
        addWord(std::move(inner), words, depth + 1);
}

}  // namespace

void printOutput(std::string_view bytes) {
    os::useBinaryMode(stdout);
    if (!os::writeToConsole(stdout, bytes) && !writeAll(stdout, bytes))
        fail("cannot write to standard output: {}", std::strerror(errno));
}

void printError(std::string_view text) noexcept {
    os::useBinaryMode(stderr);
    if (!os::writeToConsole(stderr, text)) writeAll(stderr, text);
}

std::string readStandardInput() {
    os::useBinaryMode(stdin);
    std::string bytes;
    if (!readAll(stdin, bytes)) fail("cannot read standard input: {}", std::strerror(errno));
    if (bytes.size() > largestFile) fail("standard input is larger than the limit of {} MB", largestFile >> 20U);
    return bytes;
}

std::vector<std::string> commandLineWords(int argc, char** argv) {
    std::vector<std::string> words;
    for (std::string& word : os::arguments(argc, argv)) addWord(std::move(word), words, 0);
    return words;
}

}  // namespace shaderkiln
