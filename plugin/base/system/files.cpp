#include "plugin/base/system/files.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>

#include "compiler/base/text.hpp"
#include "plugin/base/failure.hpp"
#include "plugin/base/system/os.hpp"

namespace shaderkiln {
namespace {

/// Files are read and written whole, so a buffer would only add system calls.
os::File openUnbuffered(const std::string& path, os::Access access, std::error_code& error) {
    os::File file = os::openFile(path, access, error);
    if (file) std::setvbuf(file.get(), nullptr, _IONBF, 0);
    return file;
}

std::error_code latestError() {
    return {errno, std::generic_category()};
}

std::error_code writeInPlace(const std::string& path, std::string_view bytes) {
    std::error_code error;
    os::File file = openUnbuffered(path, os::Access::Write, error);
    // Network file systems report a full disk only when the file is closed.
    return !file || (writeAll(file.get(), bytes) && std::fclose(file.release()) == 0) ? error : latestError();
}

/// The clock tells apart the machines and containers that share a folder and a process id.
std::string temporaryBeside(const std::string& path) {
    static constinit std::atomic<uint32_t> serial = 0;
    const auto now = static_cast<uint32_t>(currentTime());
    return formatText("{}.{:x}-{:x}-{:x}{}", path, os::processId(), serial++, now, StagedFile::suffix);
}

/// `path` as the disk spells it, if it is there but for letter case.
std::optional<std::string> findIgnoringCase(const std::string& path) {
    const std::string_view name = fileNameOf(path);
    if (name.empty() || exists(path)) return path;
    const std::optional<std::string> folder = findIgnoringCase(std::string(folderOf(path)));
    if (!folder) return std::nullopt;
    if (exists(joinPath(*folder, name))) return joinPath(*folder, name);
    for (const os::FolderEntry& entry : entriesOf(folder->empty() ? "." : *folder)) {
        if (toLower(entry.name) == toLower(name)) return joinPath(*folder, entry.name);
    }
    return std::nullopt;
}

/// Reads straight into the result. The size is only a guess: the file may be growing, or a pipe.
bool readSized(std::FILE* file, uint64_t size, std::string& bytes, size_t limit) {
    bytes.resize(size + 1);
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file));
    return bytes.size() > size ? readAll(file, bytes, limit) : std::ferror(file) == 0;
}

FileContent unreadable(std::string problem) {
    return {.status = FileContent::Status::Unreadable, .problem = std::move(problem)};
}

FileContent readOpenFile(std::FILE* file, size_t limit) {
    const os::FileStatus status = os::statusOf(file);
    if (status.kind == os::FileKind::Folder) return {};
    // Nothing tells in advance how much a device will give.
    if (status.kind != os::FileKind::Regular) limit = std::min(limit, largestFile);
    try {
        std::string bytes;
        if (status.size <= limit && !readSized(file, status.size, bytes, limit))
            return unreadable(latestError().message());
        if (std::max<uint64_t>(status.size, bytes.size()) > limit)
            return unreadable(formatText("it is larger than the limit of {} MB", limit >> 20U));
        return {FileContent::Status::Read, std::move(bytes), formatText("{}:{}", status.device, status.number)};
    } catch (const std::bad_alloc&) {
        return unreadable("there is not enough memory for it");
    }
}

/// `/dev/stdout` and its like stand for a descriptor, even where that leads to a file.
bool namesDescriptor(const std::string& path) {
    return path.starts_with("/proc/") || path.starts_with("/dev/fd/") || path.starts_with("/dev/std");
}

std::error_code createMissingFolders(const std::string& path) {
    std::error_code error = os::createFolder(path);
    const std::string parent(folderOf(path));
    if (error == std::errc::no_such_file_or_directory && !parent.empty() && parent != path) {
        error = createMissingFolders(parent);
        if (!error) error = os::createFolder(path);
    }
    return error && isFolder(path) ? std::error_code() : error;
}

}  // namespace

bool readAll(std::FILE* stream, std::string& bytes, size_t limit) {
    std::array<char, 32768> buffer;
    for (size_t count = buffer.size(); count == buffer.size() && bytes.size() <= limit;) {
        count = std::fread(buffer.data(), 1, buffer.size(), stream);
        bytes.append(buffer.data(), count);
    }
    return std::ferror(stream) == 0;
}

bool writeAll(std::FILE* stream, std::string_view bytes) noexcept {
    if (bytes.empty()) return true;
    return std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() && std::fflush(stream) == 0;
}

bool exists(const std::string& path) {
    return os::statusOf(path).exists();
}

bool isFolder(const std::string& path) {
    return os::statusOf(path).kind == os::FileKind::Folder;
}

bool isSameFile(const std::string& first, const std::string& second) {
    return os::statusOf(first).isSameFileAs(os::statusOf(second));
}

bool isRespelling(const std::string& first, const std::string& second) {
    return first.size() == second.size() && toLower(first) == toLower(second) && isSameFile(first, second);
}

std::string canonicalPath(const std::string& path) {
    const std::string absolute = os::absolutePath(path);
    if (const std::optional<std::string> real = os::realPath(absolute)) return *real;
    const std::string folder(folderOf(absolute));
    return normalPath(folder.empty() || folder == absolute ? absolute
                                                           : joinPath(canonicalPath(folder), fileNameOf(absolute)));
}

std::vector<os::FolderEntry> entriesOf(const std::string& folder) {
    std::error_code ignored;
    return os::listFolder(folder, ignored);
}

os::FileTime currentTime() {
    return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

FileContent readFile(const std::string& path, size_t limit) {
    std::error_code error;
    if (const os::File file = openUnbuffered(path, os::Access::Read, error)) return readOpenFile(file.get(), limit);
    if (error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory || isFolder(path))
        return {};
    return unreadable(error.message());
}

void SourceFiles::failToRead(const std::string& path, const FileContent& content) const {
    const bool missing = content.status == FileContent::Status::Missing;
    fail("cannot read '{}': {}", path, missing ? explainMissing(path).value_or("no such file") : content.problem);
}

std::string SourceFiles::readRequired(const std::string& path) {
    FileContent content = read(path);
    if (content.status != FileContent::Status::Read) failToRead(path, content);
    return std::move(content.bytes);
}

std::string readRequiredFile(const std::string& path, size_t limit) {
    FileContent content = readFile(path, limit);
    if (content.status != FileContent::Status::Read) DiskFiles().failToRead(path, content);
    return std::move(content.bytes);
}

std::optional<std::string> explainMissingFile(const std::string& path) {
    if (isFolder(path)) return "it is a folder";

    std::string slashed = path;
    std::ranges::replace(slashed, '\\', '/');
    const std::optional<std::string> found = findIgnoringCase(slashed);
    if (!found || found == path || !exists(*found)) return std::nullopt;
    return formatText("the path is '{}', and {}", *found,
                      found == slashed ? "a backslash separates folders only on Windows" : "letter case matters here");
}

StagedFile::StagedFile(std::string path, std::string_view bytes)
    : path_(std::move(path)), temporary_(temporaryBeside(path_)) {
    if (const std::error_code error = writeInPlace(temporary_, bytes)) {
        os::remove(temporary_);
        fail("cannot write '{}': {}", path_, error.message());
    }
}

StagedFile::~StagedFile() {
    if (!temporary_.empty()) os::remove(temporary_);
}

void StagedFile::commit() {
    const std::error_code error = os::replace(temporary_, path_);
    if (error == std::errc::device_or_resource_busy)
        fail("cannot replace '{}': it is in use; a program that keeps it open must share it for deleting", path_);
    if (error) fail("cannot replace '{}': {}", path_, error.message());
    temporary_.clear();
}

std::optional<std::string_view> StagedFile::targetOf(std::string_view name) {
    if (!name.ends_with(suffix)) return std::nullopt;
    const std::string_view stem = withoutExtension(name);
    const std::string serial = extensionOf(stem);
    const bool isOurs =
        std::ranges::count(serial, '-') == 2 && serial.find_first_not_of("0123456789abcdef-") == std::string::npos;
    return isOurs ? std::optional(withoutExtension(stem)) : std::nullopt;
}

bool StagedFile::isAbandoned(const std::string& path) {
    if (!path.ends_with(suffix)) return false;
    constexpr os::FileTime tenMinutes = 600'000 * os::millisecond;
    const os::FileStatus status = os::statusOf(path);
    return status.exists() && currentTime() - status.modified > tenMinutes;
}

std::string followLinks(std::string path) {
    constexpr int mostLinks = 40;
    for (int count = 0; count < mostLinks && !namesDescriptor(path); ++count) {
        const std::optional<std::string> target = os::linkTarget(path);
        if (!target) break;
        path = joinPath(folderOf(path), *target);
    }
    return path;
}

void writeFile(const std::string& path, std::string_view bytes) {
    const std::string target = followLinks(path);
    const os::FileKind kind = os::statusOf(target, os::Links::Keep).kind;
    if (kind == os::FileKind::Other || kind == os::FileKind::Folder || namesDescriptor(target)) {
        if (const std::error_code error = writeInPlace(path, bytes))
            fail("cannot write '{}': {}", path, error.message());
        return;
    }
    for (;;) {
        StagedFile staged(target, bytes);
        try {
            return staged.commit();
        } catch (const Failure&) {
            if (!staged.isLost()) throw;
        }
    }
}

void createFolders(const std::string& path) {
    const std::error_code error = path.empty() || isFolder(path) ? std::error_code() : createMissingFolders(path);
    if (error) fail("cannot create the folder '{}': {}", path, error.message());
}

}  // namespace shaderkiln
