#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "plugin/base/digest.hpp"
#include "plugin/base/system/helper.hpp"
#include "plugin/build/cache/http.hpp"

namespace shaderkiln {

struct SharedCacheSettings {
    enum class Protocol : uint8_t { Http, Bazel };

    HttpServer server;
    Protocol protocol = Protocol::Http;
    bool readOnly = false;
};

/// Entries on an HTTP server. It retries what may pass, and gives up on what will not: a bad server costs a build one
/// time-out, or a few quick requests.
class SharedStore {
public:
    static constexpr const char* helperName = "shaderkiln-http";

    SharedStore(SharedCacheSettings settings, const HelperSettings& helpers);

    std::optional<std::string> load(Digest key);
    void store(Digest key, std::string_view payload);

    /// The worst thing that went wrong; empty if nothing did.
    std::string problem() const;
    /// Whether the server gave no answer at all, or its latest one too late. Other builds should then not wait for it.
    bool isStalling() const;

private:
    /// From the best to the worst.
    enum class Health : uint8_t { Working, RefusesWrites, RefusesReads, Unreachable };

    std::optional<HttpReply> send(Digest key, bool put, std::string body);
    HttpReply ask(const HttpRequest& request);
    void judge(const HttpRequest& request, const HttpReply& reply);
    Health health() const;
    void degrade(Health health, std::string problem);

    const SharedCacheSettings settings_;
    /// Each of its processes keeps a connection open.
    Helper helper_;
    mutable std::mutex mutex_;
    Health health_ = Health::Working;
    std::string problem_;
    std::atomic<int> failuresInARow_ = 0;
    std::atomic<int> slowRepliesInARow_ = 0;
};

}  // namespace shaderkiln
