#include "plugin/cache/shared_store.hpp"

#include <algorithm>

#include "plugin/cache/action_result.hpp"
#include "plugin/cache/entry.hpp"

namespace shaderkiln {

using Protocol = SharedCacheSettings::Protocol;

std::optional<std::string> SharedStore::load(Digest key) {
    std::optional<HttpReply> reply = send(key, false, "");
    if (!reply || reply->status == 404) return std::nullopt;
    if (reply->status != 200) {
        degrade(Health::RefusesReads, formatText("the server answered GET with status {}", reply->status));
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
        degrade(Health::RefusesWrites, formatText("the server answered PUT with status {}", reply->status));
    }
}

std::optional<HttpReply> SharedStore::send(Digest key, bool put, std::string body) {
    if (health() >= (put ? Health::RefusesWrites : Health::RefusesReads)) return std::nullopt;

    // Bazel's keys have the length of a SHA-256, but need not be one.
    std::string path = settings_.protocol == Protocol::Bazel ? "ac/" + key.hex() + key.hex() : key.hex();
    HttpReply reply;
    try {
        reply = helper_.ask<HttpReply>(HttpRequest{settings_.server, std::move(path), put, std::move(body)});
    } catch (const Failure& failure) {
        reply.error = failure.what();
    }
    if (reply.error.empty()) return reply;
    degrade(Health::Unreachable, std::move(reply.error));
    return std::nullopt;
}

void SharedStore::degrade(Health health, std::string problem) {
    const std::scoped_lock lock(mutex_);
    health_ = std::max(health_, health);
    if (problem_.empty()) problem_ = std::move(problem);
}

std::string SharedStore::problem() const {
    const std::scoped_lock lock(mutex_);
    return problem_;
}

SharedStore::Health SharedStore::health() const {
    const std::scoped_lock lock(mutex_);
    return health_;
}

}  // namespace shaderkiln
