#pragma once

#include <gmock/gmock.h>

#include <regex>
#include <string>

namespace shaderkiln::tests {

/// Some part of the text matches one of POSIX's extended expressions.
inline testing::Matcher<const std::string&> HasMatch(
    const std::string& pattern) {  // NOLINT(readability-identifier-naming): as GoogleTest's
#if GTEST_USES_POSIX_RE
    return testing::ContainsRegex(pattern);
#else
    // On Windows, GoogleTest's own expressions have no sets and no alternatives. These refuse a needless escape.
    const std::regex expression(std::regex_replace(pattern, std::regex(R"(\\([\]}]))"), "$1"), std::regex::extended);
    return testing::ResultOf(
        "a search for " + pattern,
        [expression](const std::string& text) { return std::regex_search(text, expression); }, true);
#endif
}

}  // namespace shaderkiln::tests
