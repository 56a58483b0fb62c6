#include <curl/curl.h>

#include <algorithm>
#include <memory>

#include "compiler/base/text.hpp"
#include "plugin/base/system/helper.hpp"
#include "plugin/build/cache/http.hpp"

namespace shaderkiln {
namespace {

constexpr size_t replyLimit = size_t{256} << 20;
/// A large entry may take this many time-outs, as long as it keeps arriving.
constexpr long transferTimeouts = 15;

constexpr long mostRedirects = 5;

std::string urlOf(const HttpRequest& request) {
    const std::string base = request.server.url.substr(0, request.server.url.find('#'));
    const size_t query = std::min(base.find('?'), base.size());
    return formatText("{}{}{}{}", base.substr(0, query), base[query - 1] == '/' ? "" : "/", request.path,
                      base.substr(query));
}

size_t receive(char* bytes, size_t /*one*/, size_t count, void* destination) {
    std::string& body = *static_cast<std::string*>(destination);
    if (body.size() + count > replyLimit) return 0;
    body.append(bytes, count);
    return count;
}

/// One libcurl handle, which keeps its connection from one request to the next.
class Client {
public:
    HttpReply send(const HttpRequest& request) {
        const HttpServer& server = request.server;
        const long timeout = server.timeoutMilliseconds;
        HttpReply reply;
        curl_easy_reset(handle_.get());
        set(CURLOPT_URL, urlOf(request).c_str());
        followRedirects(toLower(server.url).starts_with("https"));
        set(CURLOPT_USERAGENT, "shaderkiln");
        set(CURLOPT_CONNECTTIMEOUT_MS, timeout);
        set(CURLOPT_LOW_SPEED_LIMIT, 1024L);
        set(CURLOPT_LOW_SPEED_TIME, (timeout + 999) / 1000);
        set(CURLOPT_TIMEOUT_MS, timeout * transferTimeouts);
        set(CURLOPT_WRITEFUNCTION, receive);
        set(CURLOPT_WRITEDATA, &reply.body);
        if (!server.certificateFile.empty()) set(CURLOPT_CAINFO, server.certificateFile.c_str());
        if (!server.token.empty()) {
            set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
            set(CURLOPT_XOAUTH2_BEARER, server.token.c_str());
        }
        if (request.put) {
            set(CURLOPT_CUSTOMREQUEST, "PUT");
            set(CURLOPT_HTTPHEADER, putHeaders_.get());
            set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
            set(CURLOPT_POSTFIELDS, request.body.data());
        }

        const CURLcode outcome = curl_easy_perform(handle_.get());
        if (outcome != CURLE_OK) {
            const bool wasCutOff = outcome == CURLE_GOT_NOTHING || outcome == CURLE_SEND_ERROR ||
                                   outcome == CURLE_RECV_ERROR || outcome == CURLE_PARTIAL_FILE;
            return {.error = curl_easy_strerror(outcome), .wasCutOff = wasCutOff};
        }
        const curl_off_t microseconds = timeUntil(CURLINFO_TOTAL_TIME_T) - timeUntil(CURLINFO_PRETRANSFER_TIME_T);
        reply.milliseconds = static_cast<uint32_t>(std::max<curl_off_t>(microseconds, 0) / 1000);
        long status = 0;
        curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &status);
        reply.status = static_cast<uint32_t>(status);
        return reply;
    }

private:
    /// libcurl sends the credentials to the first host only. A redirect must not leave TLS either.
    void followRedirects(bool isSecure) {
        set(CURLOPT_FOLLOWLOCATION, 1L);
        set(CURLOPT_MAXREDIRS, mostRedirects);
        set(CURLOPT_POSTREDIR, long{CURL_REDIR_POST_ALL});
#if LIBCURL_VERSION_NUM >= 0x075500
        set(CURLOPT_REDIR_PROTOCOLS_STR, isSecure ? "https" : "http,https");
#else
        set(CURLOPT_REDIR_PROTOCOLS, long{CURLPROTO_HTTPS | (isSecure ? 0 : CURLPROTO_HTTP)});
#endif
    }

    curl_off_t timeUntil(CURLINFO event) {
        curl_off_t microseconds = 0;
        curl_easy_getinfo(handle_.get(), event, &microseconds);
        return microseconds;
    }

    void set(CURLoption option, auto value) { curl_easy_setopt(handle_.get(), option, value); }

    std::unique_ptr<CURL, void (*)(CURL*)> handle_{curl_easy_init(), curl_easy_cleanup};
    std::unique_ptr<curl_slist, void (*)(curl_slist*)> putHeaders_{
        curl_slist_append(nullptr, "Content-Type: application/octet-stream"), curl_slist_free_all};
};

}  // namespace
}  // namespace shaderkiln

int main() {
    using namespace shaderkiln;
    Client client;
    return serve<HttpRequest>([&](const HttpRequest& request) { return client.send(request); });
}
