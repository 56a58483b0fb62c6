#include <condition_variable>
#include <mutex>
#include <thread>

#include "plugin/base/system/console.hpp"
#include "plugin/cli/commands.hpp"
#include "plugin/editor/lsp/server.hpp"

namespace shaderkiln {
namespace {

/// Not every editor reports changes on the disk, such as a project file that CMake has written again.
class Poller {
public:
    Poller(lsp::Server& server, std::mutex& mutex) : mutex_(mutex), thread_([&, this] { run(server); }) {}
    Poller(const Poller&) = delete;
    Poller& operator=(const Poller&) = delete;

    ~Poller() {
        std::unique_lock lock(mutex_);
        isEnding_ = true;
        ended_.notify_one();
        lock.unlock();
        thread_.join();
    }

private:
    void run(lsp::Server& server) {
        std::unique_lock lock(mutex_);
        while (!ended_.wait_for(lock, std::chrono::milliseconds(500), [this] { return isEnding_; })) {
            try {
                server.poll();
            } catch (const std::exception& error) {
                printError(formatText("shaderkiln: error: {}\n", error.what()));
            }
        }
    }

    std::mutex& mutex_;
    std::condition_variable ended_;
    bool isEnding_ = false;
    std::thread thread_;
};

}  // namespace

ExitStatus LspCommand::run() const {
    os::useBinaryMode(stdin);
    lsp::Client client([](const Json& message) { printOutput(lsp::framed(message)); });
    lsp::Server server(client, {.project = project.empty() ? "" : canonicalPath(project), .variant = variant});
    std::mutex mutex;
    const Poller poller(server, mutex);
    while (!server.hasExited()) {
        try {
            const std::optional<std::string> content = lsp::receive(stdin);
            if (!content) break;
            const std::scoped_lock lock(mutex);
            server.handle(*content);
        } catch (const lsp::ProtocolError& error) {
            const std::scoped_lock lock(mutex);
            client.refuse(nullptr, error.code, error.what());
        }
    }
    // The specification wants 1 for an exit without a shutdown.
    return server.isShutDown() ? ExitStatus::Done : ExitStatus::WrongShader;
}

}  // namespace shaderkiln
