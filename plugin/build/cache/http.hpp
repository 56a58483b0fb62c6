#pragma once

#include <cstdint>
#include <string>
#include <tuple>

/// What the shared cache and the helper `shaderkiln-http` say to each other.
namespace shaderkiln {

struct HttpServer {
    std::string url;
    /// Sent as a bearer token, unless it is empty.
    std::string token;
    /// Certificates to trust in place of the system's.
    std::string certificateFile;
    uint32_t timeoutMilliseconds = 0;

    static auto fields(auto& self) {
        return std::tie(self.url, self.token, self.certificateFile, self.timeoutMilliseconds);
    }
};

struct HttpRequest {
    HttpServer server;
    /// Appended to the path of the server's URL, before any query.
    std::string path;
    bool put = false;
    std::string body;

    static auto fields(auto& self) { return std::tie(self.server, self.path, self.put, self.body); }
};

struct HttpReply {
    uint32_t status = 0;
    std::string body;
    /// Why there is no status. It never quotes the URL, which may hold a password.
    std::string error;
    /// The connection broke, which need not happen again.
    bool wasCutOff = false;
    /// From the first byte of the request to the last of the reply.
    uint32_t milliseconds = 0;

    static auto fields(auto& self) {
        return std::tie(self.status, self.body, self.error, self.wasCutOff, self.milliseconds);
    }
};

}  // namespace shaderkiln
