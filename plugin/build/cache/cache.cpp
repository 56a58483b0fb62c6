#include "plugin/build/cache/cache.hpp"

#include <ctime>

namespace shaderkiln {
namespace {

/// A build system starts one process for each program. After one has found the server gone, the others neither wait
/// nor warn for this long.
constexpr int64_t outageSeconds = 30;

int64_t now() {
    return std::time(nullptr);
}

}  // namespace

Cache::Cache(const CacheSettings& settings, const HelperSettings& helpers) {
    if (!settings.enabled) return;
    if (!settings.folder.empty()) local_.emplace(settings.folder, settings.sizeLimit);
    if (!settings.shared) return;

    const HttpServer& server = settings.shared->server;
    outageKey_ = Digest::of(encode(std::string("outage"), server.url, server.certificateFile));
    const std::string note = local_ ? local_->load(outageKey_).value_or("") : "";
    const int64_t sinceOutage = now() - decode<int64_t>(note).value_or(0);
    if (sinceOutage < 0 || sinceOutage > outageSeconds) shared_.emplace(*settings.shared, helpers);
}

std::optional<std::string> Cache::loadBytes(Digest key) {
    std::optional<std::string> payload = local_ ? local_->load(key) : std::nullopt;
    if (payload || !shared_) return payload;
    payload = shared_->load(key);
    if (payload && local_) local_->store(key, *payload);
    return payload;
}

void Cache::storeBytes(Digest key, std::string_view payload) {
    if (local_) local_->store(key, payload);
    if (shared_) shared_->store(key, payload);
}

std::optional<std::string> Cache::finish() {
    if (!shared_ || shared_->problem().empty()) return std::nullopt;
    if (local_ && shared_->isStalling()) local_->store(outageKey_, encode(now()));
    return "shared cache: " + shared_->problem();
}

}  // namespace shaderkiln
