// The shared cache on nginx.

#include <filesystem>
#include <set>

#include "plugin/base/encoding.hpp"
#include "plugin/build/cache/action_result.hpp"
#include "plugin/build/cache/entry.hpp"
#include "plugin/build/program_outputs.hpp"
#include "tests/remote/distant_server.hpp"
#include "tests/remote/remote_workspace.hpp"

namespace shaderkiln::tests {
namespace {

class SharedCache : public RemoteWorkspace {
protected:
    void SetUp() override {
        if (std::string_view(NGINX_EXECUTABLE).empty()) GTEST_SKIP() << "needs nginx and libcurl";
    }

    void TearDown() override {
        if (exists("nginx/pid")) run("kill $(cat nginx/pid)");
    }

    void startNginx(std::string_view directives = "", std::string_view scheme = "http") {
        const int port = LoopbackPort().number();
        url_ = formatText("{}://127.0.0.1:{}/", scheme, port);
        std::filesystem::create_directories(path("nginx/store"));
        // As root, nginx would hand its folders to "nobody", whom a user namespace lacks. For others, `user` has no
        // effect.
        write("nginx/nginx.conf", formatText(R"(master_process off; user root; pid pid; events {{}}
            http {{
                log_format brief '$connection $request_method'; access_log access.log brief;
                client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
                server {{ listen 127.0.0.1:{} {}; root store; dav_methods PUT; create_full_put_path on; {} }}
            }})",
                                             port, scheme == "https" ? "ssl" : "", directives));
        // The port is open by the time the command returns, and the pid file follows.
        ASSERT_THAT(run(shellWord(NGINX_EXECUTABLE) + " -p \"$PWD/nginx\" -e error.log -c nginx.conf && "
                                                      "until test -s nginx/pid; do sleep 0.01; done"),
                    Succeeds());
    }
};

TEST_F(SharedCache, AnotherMachineCompilesNothing) {
    startNginx();
    EXPECT_EQ(buildElsewhere().err, "");
    const std::string log = read("nginx/access.log");
    std::set<std::string_view> connections;
    for (const std::string_view line : split(log, '\n')) {
        if (!line.empty()) connections.insert(split(line, ' ').front());
    }
    EXPECT_EQ(connections.size(), 1U) << log;
    EXPECT_EQ(buildElsewhere().err, "");
    EXPECT_EQ(compiled(), 0);
}

TEST_F(SharedCache, SpeaksBazelsProtocol) {
    startNginx();
    buildElsewhere("SHADERKILN_REMOTE_PROTOCOL=bazel");
    for (const auto& [name, bytes] : contents("nginx/store")) {
        EXPECT_THAT(name, testing::MatchesRegex("ac/[0-9a-f]{64}"));
        EXPECT_TRUE(unwrapActionResult(bytes));
    }
    buildElsewhere("SHADERKILN_REMOTE_PROTOCOL=bazel");
    EXPECT_EQ(compiled(), 0);
}

TEST_F(SharedCache, ReadOnlyModeSendsNoPut) {
    startNginx();
    buildElsewhere("SHADERKILN_REMOTE_READ_ONLY=on");
    EXPECT_THAT(read("nginx/access.log"), testing::AllOf(HasSubstr("GET"), Not(HasSubstr("PUT"))));
}

TEST_F(SharedCache, SendsTheTokenAndNeverShowsIt) {
    startNginx("if ($http_authorization != 'Bearer right-secret') { return 401; }");
    const Ran refused = buildElsewhere("SHADERKILN_REMOTE_TOKEN=wrong-secret");
    EXPECT_THAT(refused.err, isOneWarning("401"));
    EXPECT_THAT(refused.out + refused.err + read("report"), Not(HasSubstr("secret")));
    EXPECT_EQ(buildElsewhere("SHADERKILN_REMOTE_TOKEN=right-secret").err, "");
    EXPECT_THAT(contents("nginx/store"), Not(IsEmpty()));
}

TEST_F(SharedCache, VerifiesTls) {
    ASSERT_THAT(
        run("mkdir nginx && openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test "
            "-addext subjectAltName=IP:127.0.0.1 -keyout nginx/key.pem -out nginx/cert.pem"),
        Succeeds());
    startNginx("ssl_certificate cert.pem; ssl_certificate_key key.pem;", "https");
    EXPECT_THAT(buildElsewhere().err, isOneWarning("certificate"));
    EXPECT_THAT(contents("nginx/store"), IsEmpty());
    EXPECT_EQ(buildElsewhere("SHADERKILN_REMOTE_CA_FILE=nginx/cert.pem").err, "");
    EXPECT_THAT(contents("nginx/store"), Not(IsEmpty()));
}

TEST_F(SharedCache, AServerThatIsDownCostsOneWarningForSeveralBuilds) {
    url_ = formatText("http://user:secret@127.0.0.1:{}", LoopbackPort().number());
    const Ran ran = buildElsewhere();
    EXPECT_THAT(ran.err, isOneWarning("connect"));
    EXPECT_THAT(ran.err, Not(HasSubstr("secret")));
    EXPECT_EQ(run("SHADERKILN_REMOTE_URL=" + url_ + " shaderkiln build s -g").err, "");
}

TEST_F(SharedCache, ASilentServerTimesOut) {
    const LoopbackPort port;
    url_ = formatText("http://127.0.0.1:{}", port.number());
    EXPECT_THAT(buildElsewhere("SHADERKILN_REMOTE_TIMEOUT_MS=50").err,
                isOneWarning("(Timeout|TIMEOUT_MS).*building locally"));
}

TEST_F(SharedCache, AServerThatTricklesTimesOut) {
    startNginx("limit_rate 10;");
    EXPECT_THAT(buildElsewhere("SHADERKILN_REMOTE_TIMEOUT_MS=50").err,
                isOneWarning("(Timeout|TIMEOUT_MS).*building locally"));
}

TEST_F(SharedCache, ForbiddenIsAMissAsOnS3) {
    startNginx("error_page 404 =403 @denied; location @denied { return 403; }");
    EXPECT_EQ(buildElsewhere().err, "");
    EXPECT_EQ(buildElsewhere().err, "");
    EXPECT_EQ(compiled(), 0);
}

TEST_F(SharedCache, RetriesAServerThatIsBusyForAMoment) {
    startNginx("if ($connection_requests = 1) { return 503; }");
    EXPECT_EQ(buildElsewhere().err, "");
    EXPECT_EQ(buildElsewhere().err, "");
    EXPECT_EQ(compiled(), 0);
}

TEST_F(SharedCache, GivesUpOnAServerThatStaysBusy) {
    startNginx("return 503;");
    addPrograms(3);
    EXPECT_THAT(buildElsewhere().err, isOneWarning("503; building locally"));
}

TEST_F(SharedCache, KeepsTheQuery) {
    startNginx("if ($arg_sig != 'a/b') { return 400; }");
    url_ = shellWord(url_ + "team?sig=a/b");
    EXPECT_EQ(buildElsewhere().err, "");
    EXPECT_THAT(contents("nginx/store/team"), Not(IsEmpty()));
}

TEST_F(SharedCache, ContactsOnlyWhatItIsToldTo) {
    const DistantServer other;
    startNginx(formatText("return 307 {};", other.url()));
    EXPECT_THAT(buildElsewhere(formatText("no_proxy= http_proxy={0} ALL_PROXY={0}", other.url())).err,
                isOneWarning("redirects are not followed"));
    EXPECT_THAT(other.requests(), IsEmpty());
    EXPECT_EQ(buildElsewhere("SHADERKILN_REMOTE_PROXY=" + other.url()).err, "");
    EXPECT_THAT(other.requests(), ElementsAre(StartsWith("GET " + url_), StartsWith("PUT " + url_)));
}

TEST_F(SharedCache, ACheckSaysWhatIsNotAllowed) {
    startNginx(
        "location /closed/ { return 403; } location /archive/ { dav_methods off; } location /login/ { return 200 x; }");
    EXPECT_THAT(check(), Succeeds());
    const auto at = [&](const char* place) { return "SHADERKILN_REMOTE_URL=" + url_ + place; };
    EXPECT_THAT(check(readOnly + at("closed")), FailsWith(1, "read     no: the server answered GET with status 403"));
    EXPECT_THAT(check(at("archive")), FailsWith(1, "write    no: the server answered PUT with status 405"));
    EXPECT_THAT(check(at("login")), FailsWith(1, "something that is not the entry"));
    EXPECT_THAT(check(readOnly + at("misspelt")).out, HasSubstr("either the URL is misspelt"));
}

TEST_F(SharedCache, SaysThatAServerIsSlowAndStopsWaiting) {
    // An error page of 300 bytes takes a second.
    startNginx("limit_rate 250;");
    EXPECT_THAT(buildElsewhere("SHADERKILN_REMOTE_TIMEOUT_MS=400").err, isOneWarning("is slow.*building locally"));
    EXPECT_EQ(runWithRemote("", "build s -g").err, "");
}

TEST_F(SharedCache, SaysThatTheTokenReplacesTheUser) {
    startNginx();
    url_.insert(url_.find("127"), "user:secret@");
    const Ran ran = buildElsewhere("SHADERKILN_REMOTE_TOKEN=secret");
    EXPECT_THAT(ran.err, testing::AllOf(isOneWarning("in place of the user"), Not(HasSubstr("secret"))));
}

TEST_F(SharedCache, AWrongAnswerIsAMiss) {
    startNginx("return 200 '<html>Please sign in</html>';");
    EXPECT_THAT(buildElsewhere().err, isOneWarning("damaged"));
    EXPECT_EQ(compiled(), 2);
}

TEST_F(SharedCache, AnEntryCannotWriteOutsideTheProgramsFolder) {
    startNginx();
    buildElsewhere();
    const ProgramOutputs stray{.succeeded = true, .files = {{"../../stray", Blob("bytes")}}};
    for (const auto& [name, bytes] : contents("nginx/store")) {
        const Digest key{std::stoull(name.substr(0, 16), nullptr, 16), std::stoull(name.substr(16), nullptr, 16)};
        write("nginx/store/" + name, sealEntry(key, encode(stray)));
    }
    buildElsewhere();
    EXPECT_FALSE(exists("stray"));
}

}  // namespace
}  // namespace shaderkiln::tests
