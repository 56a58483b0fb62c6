#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plugin/cache/digest.hpp"
#include "plugin/cache/http.hpp"
#include "plugin/system/helper.hpp"

namespace shaderkiln {

struct SharedCacheSettings {
    enum class Protocol : uint8_t { Http, Bazel };

    HttpServer server;
    Protocol protocol = Protocol::Http;
    bool readOnly = false;
};

/// Entries on an HTTP server. It gives up on what has failed once, so a bad server costs a build one time-out.
class SharedStore {
public:
    explicit SharedStore(SharedCacheSettings settings) : settings_(std::move(settings)) {}

    std::optional<std::string> load(Digest key);
    void store(Digest key, std::string_view payload);

    /// The first thing that went wrong; empty if nothing did.
    std::string problem() const;
    /// Whether the server gave no answer at all.
    bool unreachable() const;

private:
    /// From the best to the worst.
    enum class Health : uint8_t { Working, RefusesWrites, RefusesReads, Unreachable };

    std::optional<HttpReply> send(Digest key, bool put, std::string body);
    void degrade(Health health, std::string problem);

    const SharedCacheSettings settings_;
    mutable std::mutex mutex_;
    /// Each helper keeps its connection open, and serves one thread at a time.
    std::vector<std::unique_ptr<Helper>> idle_;
    Health health_ = Health::Working;
    std::string problem_;
};

}  // namespace shaderkiln
