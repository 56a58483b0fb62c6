#pragma once

#include <map>

#include "plugin/editor/lsp/server.hpp"
#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {

/// A client of a language server in this process. A place in a file is given as a piece of its text with `|` at the
/// cursor.
class Editor : public Workspace {
public:
    Editor();

    /// Happens by itself before the first file is opened.
    Json initialize(Json params = Json::object());

    std::string uri(std::string_view name) const;
    /// With the file's text on the disk.
    void open(const std::string& name) { open(name, read(name)); }
    void open(const std::string& name, std::string text);
    /// Sends only the difference, and saves nothing.
    void type(const std::string& name, std::string_view before, std::string_view after);
    void close(const std::string& name);

    /// The whole response.
    Json exchange(std::string_view content);
    Json call(std::string_view method, Json params);
    /// Only the result, which must be there.
    Json request(std::string_view method, Json params);
    void notify(std::string_view method, Json params);

    Json document(const std::string& name) const { return {{"textDocument", {{"uri", uri(name)}}}}; }
    Json at(const std::string& name, std::string_view place) const;
    /// "NAME:LINE:TEXT" for each location, with lines from 1.
    std::vector<std::string> describe(const Json& locations) const;
    /// What a workspace edit makes of the file.
    std::string edited(const std::string& name, const Json& edit) const;

    /// As they were last published.
    Json diagnostics(const std::string& name) const;
    /// "LINE:CODE" for each.
    std::vector<std::string> faults(const std::string& name) const;
    /// The parameters of the last notification of that kind; null if there has been none.
    Json latest(const std::string& method) const;

    void poll() { server_.poll(); }

private:
    void receive(const Json& message);
    std::string textOf(const std::string& name) const;

    std::map<std::string, std::string> texts_;
    std::map<std::string, Json> diagnostics_;
    std::map<std::string, Json> notifications_;
    Json response_;
    bool isInitialized_ = false;
    int version_ = 0;
    lsp::Client client_;
    lsp::Server server_;
};

/// In UTF-16 units, counted apart from the server's own code.
Json positionIn(std::string_view text, size_t offset);

}  // namespace shaderkiln::tests
