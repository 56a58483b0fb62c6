#pragma once

#include "plugin/editor/lsp/session.hpp"

namespace shaderkiln::lsp {

/// The protocol's life cycle, and the way from a message to what answers it.
class Server {
public:
    Server(Client& client, Preferences preferences);

    /// Whatever `content` is, the server goes on.
    void handle(std::string_view content);
    /// Notices what has changed on the disk.
    void poll();

    bool hasExited() const { return hasExited_; }
    bool isShutDown() const { return phase_ == Phase::ShutDown; }

private:
    enum class Phase : uint8_t { Starting, Running, ShutDown };

    Json answer(const std::string& method, const Json& params);
    void take(const std::string& method, const Json& params);
    Json initialize(const Json& params);
    void configure(const Json& settings);
    void change(const Json& params);

    Client& client_;
    Session session_;
    Phase phase_ = Phase::Starting;
    bool hasExited_ = false;
};

}  // namespace shaderkiln::lsp
