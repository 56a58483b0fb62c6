#include <arpa/inet.h>
#include <unistd.h>

#include <set>

#include <filesystem>
#include "plugin/base/encoding.hpp"
#include "plugin/base/text.hpp"
#include "plugin/build/cache/action_result.hpp"
#include "plugin/build/cache/entry.hpp"
#include "plugin/build/program_outputs.hpp"

#include "tests/support/workspace.hpp"

namespace shaderkiln::tests {
namespace {

/// A port on loopback that accepts connections and never answers.
class SilentPort {
public:
    SilentPort() {
        sockaddr_in address{};
        address.sin_family = AF_INET;
        address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        socklen_t size = sizeof address;
        auto* generic = reinterpret_cast<sockaddr*>(&address);
        if (bind(socket_, generic, size) != 0 || listen(socket_, 8) != 0) fail("cannot listen on loopback");
        getsockname(socket_, generic, &size);
        number_ = ntohs(address.sin_port);
    }
    SilentPort(const SilentPort&) = delete;
    SilentPort& operator=(const SilentPort&) = delete;
    ~SilentPort() { close(socket_); }

    int number() const { return number_; }

private:
    int socket_ = socket(AF_INET, SOCK_STREAM, 0);
    int number_ = 0;
};

class SharedCache : public Workspace {
protected:
    void SetUp() override {
        if (std::string_view(NGINX_EXECUTABLE).empty()) GTEST_SKIP() << "needs nginx and libcurl";
        write("s/lit.vert", vertexShader());
        write("s/lit.frag", fragmentShader());
        build("s -O --no-cache -o expected");
    }

    void TearDown() override {
        if (exists("nginx/pid")) run("kill $(cat nginx/pid)");
    }

    void startNginx(std::string_view directives = "", std::string_view scheme = "http") {
        const int port = SilentPort().number();
        url_ = formatText("{}://127.0.0.1:{}/", scheme, port);
        std::filesystem::create_directories(path("nginx/store"));
        write("nginx/nginx.conf", formatText(R"(master_process off; pid pid; events {{}}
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

    /// Builds as a machine with an empty local cache would. Whatever the server does, the outputs must be right.
    Ran buildElsewhere(const std::string& variables = "") {
        remove("out");
        remove("cache");
        Ran ran =
            run(formatText("SHADERKILN_REMOTE_URL={} {} shaderkiln build s -O -j1 --report report", url_, variables));
        EXPECT_THAT(ran, Succeeds());
        EXPECT_EQ(contents("out"), contents("expected"));
        return ran;
    }

    int compiled() const { return readJson("report")["compiled"]; }

    static auto isOneWarning(const std::string& cause) {
        return testing::MatchesRegex("shaderkiln: warning: shared cache: [^\n]*" + cause + "[^\n]*\n");
    }

    std::string url_;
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
    url_ = formatText("http://user:secret@127.0.0.1:{}", SilentPort().number());
    const Ran ran = buildElsewhere();
    EXPECT_THAT(ran.err, isOneWarning("connect"));
    EXPECT_THAT(ran.err, Not(HasSubstr("secret")));
    EXPECT_EQ(run("SHADERKILN_REMOTE_URL=" + url_ + " shaderkiln build s -g").err, "");
}

TEST_F(SharedCache, ASilentServerTimesOut) {
    const SilentPort port;
    url_ = formatText("http://127.0.0.1:{}", port.number());
    EXPECT_THAT(buildElsewhere("SHADERKILN_REMOTE_TIMEOUT_MS=50").err, isOneWarning("Timeout"));
}

TEST_F(SharedCache, AServerThatTricklesTimesOut) {
    startNginx("limit_rate 10;");
    EXPECT_THAT(buildElsewhere("SHADERKILN_REMOTE_TIMEOUT_MS=50").err, isOneWarning("Timeout"));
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
    EXPECT_THAT(buildElsewhere().err, isOneWarning("503; building locally"));
    EXPECT_EQ(std::ranges::count(read("nginx/access.log"), '\n'), 9);
}

TEST_F(SharedCache, FollowsRedirectsAndKeepsTheQuery) {
    startNginx("if ($arg_sig != 'a/b') { return 400; } location /old/ { rewrite ^/old/(.*) /new/$1 redirect; }");
    url_ = shellWord(url_ + "old?sig=a/b");
    EXPECT_EQ(buildElsewhere().err, "");
    EXPECT_THAT(contents("nginx/store/new"), Not(IsEmpty()));
    buildElsewhere();
    EXPECT_EQ(compiled(), 0);
}

TEST_F(SharedCache, SaysThatAServerIsSlowAndStopsWaiting) {
    // An error page of 300 bytes takes a second.
    startNginx("limit_rate 250;");
    EXPECT_THAT(buildElsewhere("SHADERKILN_REMOTE_TIMEOUT_MS=1001").err, isOneWarning("is slow.*building locally"));
    EXPECT_EQ(std::ranges::count(read("nginx/access.log"), '\n'), 2);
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
    const ProgramOutputs stray{.succeeded = true, .files = {{"../../stray", "bytes"}}};
    for (const auto& [name, bytes] : contents("nginx/store")) {
        const Digest key{std::stoull(name.substr(0, 16), nullptr, 16), std::stoull(name.substr(16), nullptr, 16)};
        write("nginx/store/" + name, sealEntry(key, encode(stray)));
    }
    buildElsewhere();
    EXPECT_FALSE(exists("stray"));
}

}  // namespace
}  // namespace shaderkiln::tests
