#include "plugin/build/cache/cache_settings.hpp"

#include <algorithm>

#include "compiler/base/paths.hpp"
#include "compiler/base/text.hpp"
#include "plugin/base/system/console.hpp"
#include "plugin/base/text.hpp"

namespace shaderkiln {
namespace {

std::optional<bool> parseSwitch(std::string_view text) {
    const std::string word = toLower(text);
    if (word == "on" || word == "true" || word == "yes" || word == "1") return true;
    if (word == "off" || word == "false" || word == "no" || word == "0") return false;
    return std::nullopt;
}

std::optional<SharedCacheSettings::Protocol> parseProtocol(std::string_view text) {
    if (toLower(text) == "http") return SharedCacheSettings::Protocol::Http;
    if (toLower(text) == "bazel") return SharedCacheSettings::Protocol::Bazel;
    return std::nullopt;
}

std::optional<uint32_t> parseTimeout(std::string_view text) {
    const std::optional<uint32_t> milliseconds = parseInteger<uint32_t>(text);
    return milliseconds == 0U ? std::nullopt : milliseconds;
}

template <typename T>
T setting(const char* name, std::optional<T> (*parse)(std::string_view), T unset, std::string_view expected) {
    const std::string text = environmentVariable(name);
    if (text.empty()) return unset;
    const std::optional<T> value = parse(text);
    if (!value) fail("{} is '{}', but must be {}", name, text, expected);
    return *value;
}

std::optional<SharedCacheSettings> sharedFromEnvironment() {
    std::string url = environmentVariable("SHADERKILN_REMOTE_URL");
    if (url.empty()) return std::nullopt;
    if (!toLower(url).starts_with("http://") && !toLower(url).starts_with("https://")) {
        fail("SHADERKILN_REMOTE_URL must start with http:// or https://");
    }

    std::string token = environmentVariable("SHADERKILN_REMOTE_TOKEN");
    token.erase(token.find_last_not_of(" \r\n") + 1);  // A token that comes from a file ends in a line break.
    if (token.find_first_of("\r\n") != std::string::npos) fail("SHADERKILN_REMOTE_TOKEN has several lines");

    return SharedCacheSettings{
        {std::move(url), std::move(token), environmentVariable("SHADERKILN_REMOTE_CA_FILE"),
         setting("SHADERKILN_REMOTE_TIMEOUT_MS", parseTimeout, 2000U, "a positive number")},
        setting("SHADERKILN_REMOTE_PROTOCOL", parseProtocol, SharedCacheSettings::Protocol::Http, "http or bazel"),
        setting("SHADERKILN_REMOTE_READ_ONLY", parseSwitch, false, "on or off")};
}

}  // namespace

CacheSettings CacheSettings::fromEnvironment() {
    CacheSettings settings;
    settings.enabled = setting("SHADERKILN_CACHE", parseSwitch, true, "on or off");
    settings.sizeLimit = setting("SHADERKILN_CACHE_SIZE", parseSize, settings.sizeLimit, "a size such as 500M");
    settings.folder = environmentVariable("SHADERKILN_CACHE_DIR");
    if (const std::string caches = os::userCacheFolder(); settings.folder.empty() && !caches.empty()) {
        settings.folder = joinPath(caches, "shaderkiln");
    }
    if (settings.enabled) settings.shared = sharedFromEnvironment();
    return settings;
}

std::optional<uint64_t> parseSize(std::string_view text) {
    const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
    const std::optional<uint64_t> count = parseInteger<uint64_t>(text.substr(0, digits));
    const std::string unit = toLower(text.substr(digits));
    if (!count || unit.empty()) return count;

    const size_t power = std::string_view("kmg").find(unit.front()) + 1;
    const std::string_view rest = std::string_view(unit).substr(1);
    if (power == 0 || !(rest.empty() || rest == "b" || rest == "ib")) return std::nullopt;
    if (*count > UINT64_MAX >> (10 * power)) return std::nullopt;
    return *count << (10 * power);
}

}  // namespace shaderkiln
