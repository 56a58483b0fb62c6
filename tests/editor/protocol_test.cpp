#include "tests/editor/editor.hpp"

namespace shaderkiln::tests {
namespace {

using lsp::ErrorCode;

MATCHER_P(IsRefusedAs, code, "") {
    return arg.contains("error") && arg["error"]["code"] == static_cast<int>(code) && !arg.contains("result");
}

class Protocol : public Editor {
protected:
    /// What the executable answers to these bytes.
    std::vector<Json> converse(const std::string& bytes, int status) const {
        write("input", bytes);
        const Ran ran = run("shaderkiln lsp --stdio <input");
        EXPECT_EQ(ran.status, status) << ran;
        std::vector<Json> messages;
        for (std::string_view rest = ran.out; !rest.empty();) {
            EXPECT_THAT(std::string(rest), StartsWith("Content-Length: "));
            const size_t length = std::stoul(std::string(rest.substr(rest.find(' '))));
            rest.remove_prefix(rest.find("\r\n\r\n") + 4);
            messages.push_back(Json::parse(rest.substr(0, length)));
            rest.remove_prefix(length);
        }
        return messages;
    }

    const std::string start = lsp::framed({{"id", 1}, {"method", "initialize"}, {"params", Json::object()}});
    const std::string shutDown = lsp::framed({{"id", "last"}, {"method", "shutdown"}});
    const std::string exit = lsp::framed({{"method", "exit"}});
};

TEST_F(Protocol, KeepsToTheLifeCycle) {
    EXPECT_THAT(call("workspace/symbol", {{"query", ""}}), IsRefusedAs(ErrorCode::ServerNotInitialized));
    EXPECT_EQ(initialize()["capabilities"]["positionEncoding"], "utf-16");
    EXPECT_THAT(call("initialize", Json::object()), IsRefusedAs(ErrorCode::InvalidRequest));
    EXPECT_EQ(request("shutdown", nullptr), nullptr);
    EXPECT_THAT(call("workspace/symbol", {{"query", ""}}), IsRefusedAs(ErrorCode::InvalidRequest));
}

TEST_F(Protocol, TheExitStatusTellsWhetherItWasShutDown) {
    EXPECT_EQ(converse(start + shutDown + exit, 0).at(1)["id"], "last");
    EXPECT_THAT(converse(start + exit + shutDown, 1), testing::SizeIs(1));
    EXPECT_THAT(converse(start + "Content-Length: 99\r\n\r\n{", 1), testing::SizeIs(1));
}

TEST_F(Protocol, GoesOnAfterAFaultyHeader) {
    for (const char* fault : {"Content-Length: many\r\n\r\n", "Content-Length: -1\r\n\r\n", "Other: 1\r\n\r\n",
                              "Content-Length: 2\r\nContent-Type: text/plain; charset=latin1\r\n\r\n{}",
                              "Content-Length: 1\r\n\r\n{\"id\": 5}"}) {
        EXPECT_THAT(converse(start + fault + shutDown + exit, 0),
                    ElementsAre(testing::_, IsRefusedAs(ErrorCode::ParseError), testing::_))
            << fault;
    }
    EXPECT_THAT(converse(start + "Content-Length: 99999999999\r\n\r\n" + shutDown + exit, 0).at(1),
                IsRefusedAs(ErrorCode::InvalidRequest));
}

TEST_F(Protocol, GoesOnAfterAFaultyMessage) {
    open("a.comp", computeShader());
    for (const char* content : {"", "{", "{\"id\": 1, \"method\": \"\xff\"}"})
        EXPECT_THAT(exchange(content), IsRefusedAs(ErrorCode::ParseError)) << content;
    for (const std::string& content : std::vector<std::string>{
             "[]", "7", R"({"id": 1})", R"({"id": [], "method": "shutdown"})", std::string(100'000, '[')})
        EXPECT_THAT(exchange(content), IsRefusedAs(ErrorCode::InvalidRequest)) << content.substr(0, 40);
    EXPECT_THAT(call("textDocument/none", nullptr), IsRefusedAs(ErrorCode::MethodNotFound));

    Json negative = at("a.comp", "ma|in");
    negative["position"]["line"] = -1;
    for (const Json& params : {Json(), Json(5), document("a.comp"), document("closed.comp"), negative})
        EXPECT_THAT(call("textDocument/hover", params), IsRefusedAs(ErrorCode::InvalidParams)) << params;

    notify("$/cancelRequest", {{"id", 1}});
    EXPECT_EQ(latest("window/logMessage"), nullptr);
    notify("textDocument/didChange", document("a.comp"));
    EXPECT_EQ(latest("window/logMessage")["type"], 1);
    EXPECT_NE(request("textDocument/hover", at("a.comp", "ma|in")), nullptr);
}

TEST_F(Protocol, APositionPastTheEndOfItsLineMeansTheEnd) {
    open("a.comp", "#version 450\n#define LAST 1\nconst int i = LAST\n;void main() {}");
    Json params = document("a.comp");
    params["position"] = {{"line", 2}, {"character", 1000}};
    EXPECT_THAT(describe(request("textDocument/definition", params)), ElementsAre("a.comp:2:LAST"));
    params["position"]["line"] = 1000;
    EXPECT_EQ(request("textDocument/definition", params), nullptr);
}

TEST_F(Protocol, CountsInUtf16WhateverEndsTheLines) {
    for (const std::string mark : {"", "\xEF\xBB\xBF"}) {
        for (const char* end : {"\n", "\r\n"}) {
            open("a.comp",
                 formatText("{0}#version 450{1}void main() {{{1}/* é€😀 */ int i = none;{1}i++; }}", mark, end));
            EXPECT_EQ(diagnostics("a.comp").at(0)["range"],
                      Json::parse(R"({"start": {"line": 2, "character": 19}, "end": {"line": 2, "character": 23}})"));
            type("a.comp", "none", "1");
            EXPECT_THAT(faults("a.comp"), IsEmpty());
            EXPECT_THAT(describe(request("textDocument/definition", at("a.comp", "|i++"))), ElementsAre("a.comp:3:i"));
            close("a.comp");
        }
    }
}

TEST_F(Protocol, AnEscapedUriNamesItsFileAndComesBackAsItWasGiven) {
    write("größe #1/shared 100%.glsl", "const int shared_ = 1;\n");
    initialize();
    const std::string given = uri("") + "/gr%c3%b6%c3%9fe%20%231/%61.comp";
    const std::string text = computeShader("#include \"shared 100%.glsl\"", "int i = shared_; i++;");
    notify("textDocument/didOpen", {{"textDocument", {{"uri", given}, {"version", 7}, {"text", text}}}});
    EXPECT_EQ(latest("textDocument/publishDiagnostics"),
              Json({{"uri", given}, {"diagnostics", Json::array()}, {"version", 7}}));
    const Json found = request("textDocument/definition", {{"textDocument", {{"uri", given}}},
                                                           {"position", positionIn(text, text.find("shared_"))}});
    EXPECT_THAT(found.at(0)["uri"].get<std::string>(),
                testing::EndsWith("/gr%C3%B6%C3%9Fe%20%231/shared%20100%25.glsl"));
}

TEST_F(Protocol, ABufferWithoutAFileIsAShaderToo) {
    initialize();
    notify("textDocument/didOpen",
           {{"textDocument", {{"uri", "untitled:Untitled-1"}, {"text", "#version 450\nint i = none;\n"}}}});
    const Json published = latest("textDocument/publishDiagnostics");
    EXPECT_EQ(published["uri"], "untitled:Untitled-1");
    EXPECT_EQ(published["diagnostics"].at(0)["code"], "undeclared");
}

}  // namespace
}  // namespace shaderkiln::tests
