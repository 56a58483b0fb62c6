#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#ifndef __APPLE__
#include <sys/xattr.h>
#endif

#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>

#include "compiler/base/paths.hpp"
#include "plugin/base/system/os_files.hpp"

#ifdef __APPLE__
// Zig's copy of the system's headers lacks <sys/xattr.h>.
extern "C" ssize_t getxattr(const char* path, const char* name, void* value, size_t size, uint32_t position,
                            int options);
extern "C" int setxattr(const char* path, const char* name, const void* value, size_t size, uint32_t position,
                        int options);
#endif

namespace shaderkiln::os {
namespace {

constexpr FileTime second = 1000 * millisecond;
constexpr const char* labelName = "user.shaderkiln";

std::error_code errorUnless(bool succeeded) {
    return succeeded ? std::error_code() : std::error_code(errno, std::generic_category());
}

FileStatus converted(const struct stat& status) {
#ifdef __APPLE__
    const std::array times = {status.st_mtimespec, status.st_ctimespec};
#else
    const std::array times = {status.st_mtim, status.st_ctim};
#endif
    const auto timeOf = [](timespec time) { return FileTime{time.tv_sec} * second + time.tv_nsec; };
    return {static_cast<uint64_t>(status.st_dev),
            status.st_ino,
            static_cast<uint64_t>(status.st_size),
            timeOf(times[0]),
            timeOf(times[1]),
            S_ISREG(status.st_mode)   ? FileKind::Regular
            : S_ISDIR(status.st_mode) ? FileKind::Folder
                                      : FileKind::Other};
}

}  // namespace

FileStatus statusOf(const std::string& path, Links links) {
    struct stat status {};
    const int flags = links == Links::Keep ? AT_SYMLINK_NOFOLLOW : 0;
    return fstatat(AT_FDCWD, path.c_str(), &status, flags) == 0 ? converted(status) : FileStatus();
}

FileStatus statusOf(std::FILE* file) {
    struct stat status {};
    return fstat(fileno(file), &status) == 0 ? converted(status) : FileStatus();
}

File openFile(const std::string& path, Access access, std::error_code& error) {
    File file(std::fopen(path.c_str(), access == Access::Read ? "rbe" : "wbe"));
    error = errorUnless(file != nullptr);
    return file;
}

std::vector<FolderEntry> listFolder(const std::string& path, std::error_code& error) {
    const auto close = [](DIR* opened) { closedir(opened); };
    const std::unique_ptr<DIR, decltype(close)> folder(opendir(path.c_str()), close);
    error = errorUnless(folder != nullptr);
    std::vector<FolderEntry> entries;
    while (const dirent* entry = folder ? readdir(folder.get()) : nullptr) {
        const std::string_view name = entry->d_name;
        if (name == "." || name == "..") continue;
        // Some file systems do not tell the kind.
        const FileKind kind = entry->d_type == DT_REG   ? FileKind::Regular
                              : entry->d_type == DT_DIR ? FileKind::Folder
                                                        : statusOf(joinPath(path, name), Links::Keep).kind;
        entries.push_back({std::string(name), kind});
    }
    return entries;
}

std::error_code createFolder(const std::string& path) {
    return errorUnless(mkdir(path.c_str(), 0777) == 0);
}

std::error_code remove(const std::string& path) {
    return errorUnless(std::remove(path.c_str()) == 0);
}

std::error_code replace(const std::string& from, const std::string& to) {
    return errorUnless(std::rename(from.c_str(), to.c_str()) == 0);
}

std::error_code setModified(const std::string& path, FileTime time) {
    const std::array<timespec, 2> times = {{{0, UTIME_OMIT}, {time / second, time % second}}};
    return errorUnless(utimensat(AT_FDCWD, path.c_str(), times.data(), 0) == 0);
}

std::string absolutePath(const std::string& path) {
    std::array<char, PATH_MAX> folder;
    return isAbsolutePath(path) || !getcwd(folder.data(), folder.size()) ? path : joinPath(folder.data(), path);
}

std::optional<std::string> realPath(const std::string& path) {
    std::array<char, PATH_MAX> resolved;
    return realpath(path.c_str(), resolved.data()) ? std::optional<std::string>(resolved.data()) : std::nullopt;
}

std::optional<std::string> linkTarget(const std::string& path) {
    std::array<char, PATH_MAX> target;
    const ssize_t size = readlink(path.c_str(), target.data(), target.size());
    return size > 0 ? std::optional(std::string(target.data(), static_cast<size_t>(size))) : std::nullopt;
}

std::string labelOf(const std::string& folder) {
    std::array<char, 4096> label{};
#ifdef __APPLE__
    const ssize_t size = getxattr(folder.c_str(), labelName, label.data(), label.size(), 0, 0);
#else
    const ssize_t size = getxattr(folder.c_str(), labelName, label.data(), label.size());
#endif
    return {label.data(), size < 0 ? 0 : static_cast<size_t>(size)};
}

void setLabel(const std::string& folder, const std::string& label) {
#ifdef __APPLE__
    setxattr(folder.c_str(), labelName, label.data(), label.size(), 0, 0);
#else
    setxattr(folder.c_str(), labelName, label.data(), label.size(), 0);
#endif
}

FolderLock::FolderLock(const std::string& folder) : handle_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    while (handle_ >= 0 && flock(static_cast<int>(handle_), LOCK_EX) != 0 && errno == EINTR) continue;
}

FolderLock::~FolderLock() {
    if (handle_ >= 0) close(static_cast<int>(handle_));
}

}  // namespace shaderkiln::os
