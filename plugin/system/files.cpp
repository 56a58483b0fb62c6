#include "plugin/system/files.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <filesystem>

#include "compiler/base/text.hpp"
#include "plugin/support/failure.hpp"
#include "plugin/system/os.hpp"

namespace shaderkiln {
namespace {

namespace fs = std::filesystem;

/// Files are read and written whole, so a buffer would only add system calls.
os::File openUnbuffered(const std::string& path, const char* mode) {
    os::File file(std::fopen(path.c_str(), mode));
    if (file) std::setvbuf(file.get(), nullptr, _IONBF, 0);
    return file;
}

/// Returns `errno`, or 0.
int writeInPlace(const std::string& path, std::string_view bytes) {
    os::File file = openUnbuffered(path, "wb");
    // Network file systems report a full disk only when the file is closed.
    return file && writeAll(file.get(), bytes) && std::fclose(file.release()) == 0 ? 0 : errno;
}

/// The clock tells apart the machines and containers that share a folder and a process id.
std::string temporaryBeside(const std::string& path) {
    static constinit std::atomic<uint32_t> serial = 0;
    const auto now = static_cast<uint32_t>(std::chrono::system_clock::now().time_since_epoch().count());
    return formatText("{}.{:x}-{:x}-{:x}{}", path, os::processId(), serial++, now, StagedFile::suffix);
}

/// The entry of `folder` that is called `name` but for letter case.
std::optional<fs::path> findIgnoringCase(const fs::path& folder, const fs::path& name) {
    std::error_code error;
    if (fs::exists(folder / name, error)) return folder / name;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
        const fs::path candidate = entry.path().filename();
        if (toLower(candidate.string()) == toLower(name.string())) return folder / candidate;
    }
    return std::nullopt;
}

}  // namespace

bool readAll(std::FILE* stream, std::string& bytes) {
    std::array<char, 32768> buffer;
    for (size_t count = buffer.size(); count == buffer.size();) {
        count = std::fread(buffer.data(), 1, buffer.size(), stream);
        bytes.append(buffer.data(), count);
    }
    return std::ferror(stream) == 0;
}

bool writeAll(std::FILE* stream, std::string_view bytes) noexcept {
    if (bytes.empty()) return true;
    return std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() && std::fflush(stream) == 0;
}

std::string normalPath(const std::string& path) {
    return fs::path(path).lexically_normal().generic_string();
}

bool isFolder(const std::string& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

FileContent readFile(const std::string& path) {
    const os::File file = openUnbuffered(path, "rb");
    if (std::string bytes; file && readAll(file.get(), bytes)) {
        return {FileContent::Status::Read, std::move(bytes), os::fileIdentity(file.get())};
    }
    const int error = errno;
    std::error_code ignored;
    if (error == ENOENT || error == ENOTDIR || fs::is_directory(path, ignored)) return {};
    return {.status = FileContent::Status::Unreadable, .problem = std::strerror(error)};
}

void SourceFiles::failToRead(const std::string& path, const FileContent& content) const {
    const bool missing = content.status == FileContent::Status::Missing;
    fail("cannot read '{}': {}", path, missing ? explainMissing(path).value_or("no such file") : content.problem);
}

std::string readRequiredFile(const std::string& path) {
    FileContent content = readFile(path);
    if (content.status != FileContent::Status::Read) DiskFiles().failToRead(path, content);
    return std::move(content.bytes);
}

std::optional<std::string> explainMissingFile(const std::string& path) {
    std::error_code error;
    if (fs::is_directory(path, error)) return "it is a folder";

    std::string slashed = path;
    std::ranges::replace(slashed, '\\', '/');
    fs::path found;
    for (const fs::path& part : fs::path(slashed)) {
        const std::optional<fs::path> next = findIgnoringCase(found, part);
        if (!next) return std::nullopt;
        found = *next;
    }
    if (found == path) return std::nullopt;
    return formatText("the path is '{}', and {}", found.generic_string(),
                      found == slashed ? "a backslash separates folders only on Windows" : "letter case matters here");
}

StagedFile::StagedFile(std::string path, std::string_view bytes)
    : path_(std::move(path)), temporary_(temporaryBeside(path_)) {
    if (const int error = writeInPlace(temporary_, bytes); error != 0) {
        std::remove(temporary_.c_str());
        fail("cannot write '{}': {}", path_, std::strerror(error));
    }
}

StagedFile::~StagedFile() {
    if (!temporary_.empty()) std::remove(temporary_.c_str());
}

void StagedFile::commit() {
    std::error_code error;
    fs::rename(temporary_, path_, error);
    if (error) fail("cannot replace '{}': {}", path_, error.message());
    temporary_.clear();
}

bool StagedFile::isAbandoned(const std::string& path) {
    if (!path.ends_with(suffix)) return false;
    std::error_code error;
    const fs::file_time_type written = fs::last_write_time(path, error);
    return !error && fs::file_time_type::clock::now() - written > std::chrono::minutes(10);
}

void writeFile(const std::string& path, std::string_view bytes) {
    std::error_code ignored;
    const fs::file_type type = fs::symlink_status(path, ignored).type();
    if (type == fs::file_type::regular || type == fs::file_type::not_found) {
        StagedFile(path, bytes).commit();
    } else if (const int error = writeInPlace(path, bytes); error != 0) {
        fail("cannot write '{}': {}", path, std::strerror(error));
    }
}

void createFolders(const std::string& path) {
    std::error_code error;
    if (!path.empty()) fs::create_directories(path, error);
    if (error) fail("cannot create the folder '{}': {}", path, error.message());
}

}  // namespace shaderkiln
