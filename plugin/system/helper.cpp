#include "plugin/system/helper.hpp"

#include "depscan/paths.hpp"
#include "plugin/system/console.hpp"
#include "plugin/system/files.hpp"

namespace shaderkiln {
namespace {

/// Change this with the layout of any request or reply.
constexpr uint32_t protocolVersion = 0x4B4C'0001;

struct FrameHeader {
    uint32_t version = protocolVersion;
    uint32_t size = 0;
};

bool sendFrame(std::FILE* stream, std::string_view bytes) {
    return writeAll(stream, encode(FrameHeader{.size = static_cast<uint32_t>(bytes.size())}).append(bytes));
}

std::optional<std::string> receiveFrame(std::FILE* stream) {
    FrameHeader header;
    if (std::fread(&header, sizeof header, 1, stream) != 1) return std::nullopt;
    if (header.version != protocolVersion) fail("only a Shaderkiln program of the same version can use this helper");
    std::string bytes(header.size, '\0');
    if (std::fread(bytes.data(), 1, bytes.size(), stream) != bytes.size()) return std::nullopt;
    return bytes;
}

}  // namespace

std::string Helper::exchange(std::string_view request) {
    if (!process_) process_.emplace(joinPath(folderOf(os::executablePath()), name_ + os::executableSuffix));
    if (sendFrame(process_->input(), request)) {
        if (std::optional<std::string> reply = receiveFrame(process_->output())) return std::move(*reply);
    }
    process_.reset();
    fail("{} ended without an answer", name_);
}

int serveBytes(const std::function<std::string(std::string_view)>& answer) {
    os::useBinaryMode(stdin);
    os::useBinaryMode(stdout);
    try {
        if (os::isTerminal(stdin)) fail("this is a helper that other Shaderkiln programs start");
        while (const std::optional<std::string> request = receiveFrame(stdin)) {
            if (!sendFrame(stdout, answer(*request))) return 2;
        }
        return 0;
    } catch (const std::exception& error) {
        printError(formatText("{}: error: {}\n", fileNameOf(os::executablePath()), error.what()));
        return 2;
    }
}

}  // namespace shaderkiln
