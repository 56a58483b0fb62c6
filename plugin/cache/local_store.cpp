#include "plugin/cache/local_store.hpp"

#include <algorithm>
#include <filesystem>
#include <vector>

#include "compiler/base/paths.hpp"
#include "plugin/cache/entry.hpp"
#include "plugin/support/failure.hpp"
#include "plugin/system/files.hpp"

namespace shaderkiln {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view entrySuffix = ".kiln";
constexpr size_t keyDigits = 32;

struct EntryFile {
    fs::path path;
    Digest key;
    uint64_t size = 0;
    fs::file_time_type lastUse;
    /// Being written, or left by a process that was killed.
    bool unfinished = false;
};

std::optional<EntryFile> recognize(const fs::directory_entry& file) {
    const std::string name = file.path().filename().string();
    const std::string key = name.substr(0, keyDigits);
    if (!isDigestText(key) || file.path().parent_path().filename() != key.substr(0, 2)) return std::nullopt;
    const std::string_view suffix = std::string_view(name).substr(keyDigits);
    const bool unfinished = suffix.starts_with(entrySuffix) && suffix.ends_with(StagedFile::suffix);
    if (suffix != entrySuffix && !unfinished) return std::nullopt;

    std::error_code error;
    if (!fs::is_regular_file(file.symlink_status(error))) return std::nullopt;
    const uint64_t size = file.file_size(error);
    if (error) return std::nullopt;
    const Digest digest{std::stoull(key.substr(0, 16), nullptr, 16), std::stoull(key.substr(16), nullptr, 16)};
    return EntryFile{file.path(), digest, size, file.last_write_time(error), unfinished};
}

std::vector<EntryFile> listEntries(const std::string& folder) {
    std::vector<EntryFile> entries;
    std::error_code ignored;
    for (const fs::directory_entry& shard : fs::directory_iterator(folder, ignored)) {
        if (shard.is_symlink(ignored)) continue;
        for (const fs::directory_entry& file : fs::directory_iterator(shard, ignored)) {
            if (std::optional<EntryFile> entry = recognize(file)) entries.push_back(std::move(*entry));
        }
    }
    return entries;
}

LocalStore::Tally removeIf(const std::vector<EntryFile>& entries, const auto& doomed) {
    LocalStore::Tally removed;
    for (const EntryFile& entry : entries) {
        std::error_code error;
        if (doomed(entry) && fs::remove(entry.path, error)) removed = {removed.entries + 1, removed.bytes + entry.size};
        if (error) fail("cannot remove '{}': {}", entry.path.string(), error.message());
    }
    return removed;
}

}  // namespace

std::string LocalStore::pathOf(Digest key) const {
    const std::string name = key.hex();
    return joinPath(folder_, formatText("{}/{}{}", name.substr(0, 2), name, entrySuffix));
}

std::optional<std::string> LocalStore::load(Digest key) const {
    const std::string path = pathOf(key);
    std::optional<std::string> payload = openEntry(key, readFile(path).bytes);
    std::error_code ignored;
    if (payload) fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
    return payload;
}

void LocalStore::store(Digest key, std::string_view payload) const {
    const std::string path = pathOf(key);
    const std::string entry = sealEntry(key, payload);
    try {
        createFolders(std::string(folderOf(path)));
        StagedFile(path, entry).commit();
        // The key serves as a die, so that trimming comes once per sixteenth of the limit with no shared counter.
        const uint64_t interval = std::max<uint64_t>(sizeLimit_ / 16, 1);
        if (key.low % interval < entry.size()) trim(sizeLimit_ - sizeLimit_ / 8);
    } catch (const std::runtime_error&) {
        return;
    }
}

LocalStore::Tally LocalStore::measure() const {
    Tally tally;
    for (const EntryFile& entry : listEntries(folder_)) tally = {tally.entries + 1, tally.bytes + entry.size};
    return tally;
}

LocalStore::Tally LocalStore::trim(uint64_t size) const {
    std::vector<EntryFile> entries = listEntries(folder_);
    std::ranges::sort(entries, std::greater(), &EntryFile::lastUse);
    uint64_t newer = 0;
    return removeIf(entries, [&](const EntryFile& entry) { return (newer += entry.size) > size; });
}

LocalStore::Tally LocalStore::clear() const {
    return removeIf(listEntries(folder_), [](const EntryFile&) { return true; });
}

LocalStore::Tally LocalStore::removeDamaged() const {
    return removeIf(listEntries(folder_), [](const EntryFile& entry) {
        if (entry.unfinished) return StagedFile::isAbandoned(entry.path.string());
        return !openEntry(entry.key, readFile(entry.path.string()).bytes);
    });
}

}  // namespace shaderkiln
