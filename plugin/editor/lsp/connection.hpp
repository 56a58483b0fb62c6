#pragma once

#include <cstdio>
#include <optional>
#include <string>

#include "plugin/base/json.hpp"

/// The Language Server Protocol, version 3.17.
namespace shaderkiln::lsp {

enum class ErrorCode : int {
    ParseError = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    InternalError = -32603,
    ServerNotInitialized = -32002,
    RequestFailed = -32803,
};

/// Becomes the answer to the message that is being handled.
struct ProtocolError : Failure {
    ProtocolError(ErrorCode kind, const std::string& message) : Failure(message), code(kind) {}

    ErrorCode code;
};

/// The content of the next message, or nothing at the end of the input. After a `ProtocolError` for a faulty header, it
/// goes on with the next that it finds.
std::optional<std::string> receive(std::FILE* input);

/// Where messages to the client go.
class Client {
public:
    explicit Client(std::function<void(const Json&)> send) : send_(std::move(send)) {}

    void reply(const Json& id, Json result) const;
    void refuse(const Json& id, ErrorCode code, std::string_view message) const;
    void notify(std::string_view method, Json params) const;
    /// Its answer is ignored.
    void request(std::string_view method);

private:
    std::function<void(const Json&)> send_;
    int64_t requests_ = 0;
};

/// With its header.
std::string framed(const Json& message);

}  // namespace shaderkiln::lsp
