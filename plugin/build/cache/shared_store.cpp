#include "plugin/build/cache/shared_store.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>

#include "plugin/build/cache/action_result.hpp"
#include "plugin/build/cache/entry.hpp"

namespace shaderkiln {

namespace {

using Protocol = SharedCacheSettings::Protocol;
using namespace std::chrono_literals;

constexpr std::array pausesBeforeRetries = {50ms, 200ms};
constexpr int mostFailuresInARow = 3;
constexpr int mostSlowRepliesInARow = 2;

bool mayPass(const HttpReply& reply) {
    constexpr std::array statuses = {408U, 429U, 500U, 502U, 503U, 504U};
    return reply.wasCutOff || std::ranges::count(statuses, reply.status) != 0;
}

/// Half the time-out, and a second more for each megabyte.
bool isSlow(const HttpRequest& request, const HttpReply& reply) {
    return reply.milliseconds >
           request.server.timeoutMilliseconds / 2 + (request.body.size() + reply.body.size()) / 1000;
}

bool namesUser(std::string_view url) {
    url.remove_prefix(url.find("//") + 2);
    return url.substr(0, url.find_first_of("/?#")).find('@') != std::string_view::npos;
}

std::string describeRefusal(bool put, const HttpReply& reply) {
    return formatText("the server answered {} with status {}", put ? "PUT" : "GET", reply.status);
}

}  // namespace

SharedStore::SharedStore(SharedCacheSettings settings, const HelperSettings& helpers)
    : settings_(std::move(settings)), helper_(helperName, helpers) {
    if (!settings_.server.token.empty() && namesUser(settings_.server.url)) {
        problem_ = "SHADERKILN_REMOTE_TOKEN is sent in place of the user in SHADERKILN_REMOTE_URL; set only one";
    }
}

std::optional<std::string> SharedStore::load(Digest key) {
    std::optional<HttpReply> reply = send(key, false, "");
    // S3 says 403 of a missing key to whoever may not list the bucket.
    if (!reply || reply->status == 404 || reply->status == 403) return std::nullopt;
    if (reply->status != 200) {
        degrade(Health::RefusesReads, describeRefusal(false, *reply));
        return std::nullopt;
    }
    if (settings_.protocol == Protocol::Bazel) reply->body = unwrapActionResult(reply->body).value_or("");
    std::optional<std::string> payload = openEntry(key, reply->body);
    if (!payload) degrade(Health::Working, "the server sent a damaged entry");
    return payload;
}

void SharedStore::store(Digest key, std::string_view payload) {
    if (settings_.readOnly) return;
    std::string body = sealEntry(key, payload);
    if (settings_.protocol == Protocol::Bazel) body = wrapInActionResult(body);
    const std::optional<HttpReply> reply = send(key, true, std::move(body));
    if (reply && reply->status / 100 != 2) {
        degrade(Health::RefusesWrites, describeRefusal(true, *reply));
    }
}

std::optional<HttpReply> SharedStore::send(Digest key, bool put, std::string body) {
    if (health() >= (put ? Health::RefusesWrites : Health::RefusesReads)) return std::nullopt;

    // Bazel's keys have the length of a SHA-256, but need not be one.
    std::string path = settings_.protocol == Protocol::Bazel ? "ac/" + key.hex() + key.hex() : key.hex();
    const HttpRequest request{settings_.server, std::move(path), put, std::move(body)};
    HttpReply reply = ask(request);
    for (const std::chrono::milliseconds pause : pausesBeforeRetries) {
        if (!mayPass(reply) || isSlow(request, reply)) break;
        std::this_thread::sleep_for(pause);
        reply = ask(request);
    }
    judge(request, reply);
    return reply.error.empty() && !mayPass(reply) ? std::optional(std::move(reply)) : std::nullopt;
}

HttpReply SharedStore::ask(const HttpRequest& request) {
    try {
        return helper_.ask<HttpReply>(request);
    } catch (const Failure& failure) {
        return {.error = failure.what()};
    }
}

void SharedStore::judge(const HttpRequest& request, const HttpReply& reply) {
    if (mayPass(reply)) {
        degrade(++failuresInARow_ >= mostFailuresInARow ? Health::Unreachable : Health::Working,
                reply.error.empty() ? describeRefusal(request.put, reply) : reply.error);
    } else if (!reply.error.empty()) {
        degrade(Health::Unreachable, reply.error);
    } else {
        failuresInARow_ = 0;
    }
    if (isSlow(request, reply)) {
        degrade(++slowRepliesInARow_ >= mostSlowRepliesInARow ? Health::Unreachable : Health::Working,
                formatText("the server is slow: a request took {} ms, over half of SHADERKILN_REMOTE_TIMEOUT_MS",
                           reply.milliseconds));
    } else {
        slowRepliesInARow_ = 0;
    }
}

bool SharedStore::isStalling() const {
    return health() == Health::Unreachable || slowRepliesInARow_ != 0;
}

void SharedStore::degrade(Health health, std::string problem) {
    const std::scoped_lock lock(mutex_);
    if (problem_.empty() || health > health_) problem_ = std::move(problem);
    health_ = std::max(health_, health);
}

std::string SharedStore::problem() const {
    const std::scoped_lock lock(mutex_);
    return health_ == Health::Working ? problem_ : problem_ + "; building locally";
}

SharedStore::Health SharedStore::health() const {
    const std::scoped_lock lock(mutex_);
    return health_;
}

}  // namespace shaderkiln
