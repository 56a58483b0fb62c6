#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "plugin/support/encoding.hpp"
#include "plugin/support/failure.hpp"
#include "plugin/system/os.hpp"

namespace shaderkiln {

/// A program installed beside this one that answers requests, one at a time. Libraries that are costly to load live
/// in helpers, so that only the runs that use them pay. It starts with the first request.
class Helper {
public:
    explicit Helper(std::string name) : name_(std::move(name)) {}

    template <typename Reply, typename Request>
    Reply ask(const Request& request) {
        std::optional<Reply> reply = decode<Reply>(exchange(encode(request)));
        if (!reply) fail("cannot understand the answer of {}; install it again", name_);
        return std::move(*reply);
    }

private:
    std::string exchange(std::string_view request);

    std::string name_;
    std::optional<os::ChildProcess> process_;
};

/// The other side: answers requests until standard input ends, and returns the exit status.
int serveBytes(const std::function<std::string(std::string_view)>& answer);

template <typename Request>
int serve(const auto& answer) {
    return serveBytes([&](std::string_view bytes) {
        const std::optional<Request> request = decode<Request>(bytes);
        if (!request) fail("cannot understand the request");
        return encode(answer(*request));
    });
}

}  // namespace shaderkiln
