#include "plugin/editor/lsp/connection.hpp"

#include "plugin/base/text.hpp"

namespace shaderkiln::lsp {
namespace {

/// A document is kept several times over while it is parsed and checked.
constexpr size_t largestMessage = size_t{64} << 20;

/// Only the end of a long one: what comes before is the rest of a message whose length was wrong.
std::optional<std::string> readHeaderLine(std::FILE* input) {
    constexpr size_t longest = 1024;
    std::string line;
    for (int byte = 0; (byte = std::getc(input)) != '\n'; line += static_cast<char>(byte)) {
        if (byte == EOF) return std::nullopt;
        if (line.size() == 2 * longest) line.erase(0, longest);
    }
    line.erase(line.find_last_not_of(" \t\r") + 1);
    return toLower(line);
}

}  // namespace

std::optional<std::string> receive(std::FILE* input) {
    constexpr std::string_view lengthField = "content-length:";
    std::optional<size_t> length;
    bool isUtf8 = true;
    for (bool hasFields = false;;) {
        const std::optional<std::string> line = readHeaderLine(input);
        if (!line) return std::nullopt;
        if (line->empty() && hasFields) break;
        hasFields |= !line->empty();
        if (const size_t field = line->rfind(lengthField); field != std::string::npos) {
            const size_t value = std::min(line->find_first_not_of(" \t", field + lengthField.size()), line->size());
            length = parseInteger<size_t>(std::string_view(*line).substr(value));
        } else if (line->starts_with("content-type:") && line->find("charset=") != std::string::npos) {
            isUtf8 = line->find("utf-8") != std::string::npos || line->find("utf8") != std::string::npos;
        }
    }
    if (!length) throw ProtocolError(ErrorCode::ParseError, "the header has no valid Content-Length");
    if (*length > largestMessage)
        throw ProtocolError(ErrorCode::InvalidRequest,
                            formatText("a message may have at most {} MB", largestMessage >> 20U));
    std::string content(*length, '\0');
    if (std::fread(content.data(), 1, content.size(), input) != content.size()) return std::nullopt;
    if (!isUtf8) throw ProtocolError(ErrorCode::ParseError, "the content must be UTF-8");
    return content;
}

std::string framed(const Json& message) {
    const std::string content = message.dump(-1, ' ', false, Json::error_handler_t::replace);
    return formatText("Content-Length: {}\r\n\r\n{}", content.size(), content);
}

void Client::reply(const Json& id, Json result) const {
    send_({{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(result)}});
}

void Client::refuse(const Json& id, ErrorCode code, std::string_view message) const {
    send_({{"jsonrpc", "2.0"}, {"id", id}, {"error", {{"code", code}, {"message", message}}}});
}

void Client::notify(std::string_view method, Json params) const {
    send_({{"jsonrpc", "2.0"}, {"method", method}, {"params", std::move(params)}});
}

void Client::request(std::string_view method) {
    send_({{"jsonrpc", "2.0"}, {"id", ++requests_}, {"method", method}});
}

}  // namespace shaderkiln::lsp
