#include <fstream>

#include "plugin/base/system/console.hpp"
#include "plugin/base/system/files.hpp"
#include "plugin/base/text.hpp"
#include "tests/benchmark/cases.hpp"
#include "tests/benchmark/parts.hpp"

namespace shaderkiln::benchmark {
namespace {

/// The server answers each edit with its diagnostics before it reads the next, so all can wait in a file.
Measurement editRepeatedly(const Case& shader, int edits) {
    std::ofstream input("edits", std::ios::binary);
    const auto send = [&](const char* method, Json params, bool isRequest = false) {
        Json message = {{"jsonrpc", "2.0"}, {"method", method}, {"params", std::move(params)}};
        if (isRequest) message["id"] = method;
        const std::string content = message.dump(-1, ' ', false, Json::error_handler_t::replace);
        input << "Content-Length: " << content.size() << "\r\n\r\n" << content;
    };
    const std::string uri = uriOf(shader.path);
    const std::string text = readRequiredFile(shader.path) + '\n';
    const auto lastLine = std::ranges::count(text, '\n');
    send("initialize", Json::object(), true);
    send("textDocument/didOpen", {{"textDocument", {{"uri", uri}, {"version", 0}, {"text", text}}}});
    for (int edit = 1; edit <= edits; ++edit) {
        const Json range = {{"start", {{"line", lastLine}, {"character", 0}}},
                            {"end", {{"line", lastLine}, {"character", 99}}}};
        send("textDocument/didChange",
             {{"textDocument", {{"uri", uri}, {"version", edit}}},
              {"contentChanges",
               Json::array({{{"range", range}, {"text", formatText("const int typed{} = 1;", edit)}}})}});
    }
    send("shutdown", nullptr, true);
    input.close();
    return measureSuccess({tool, "lsp", "--project=edited.json"}, "edits");
}

}  // namespace

void followEdits(const Corpus& corpus) {
    const Case shader = casesOf(corpus).front();
    writeFile("edited.json", Json{{"format", 1}, {"programs", Json::array({shader.program("edited")})}}.dump());
    MarginalTime compile(shader, dropIn, 100);
    double perEdit = std::numeric_limits<double>::max();
    Measurement few;
    for (int round = 0; round < 5; ++round) {
        compile.measureAgain();
        few = editRepeatedly(shader, 100);
        perEdit = std::min(perEdit, few.processorMilliseconds / 100);
    }
    printOutput(formatText(
        "Editing {}\n  a compile takes {:.2f} ms, and an edit's diagnostics {:.2f} ms: {:.2f} times as long\n"
        "  peak memory {:.1f} MB after 100 edits, and {:.1f} MB after 10,000\n",
        fileNameOf(shader.path), compile.milliseconds(), perEdit, perEdit / compile.milliseconds(), few.peakMegabytes,
        editRepeatedly(shader, 10'000).peakMegabytes));
}

}  // namespace shaderkiln::benchmark
