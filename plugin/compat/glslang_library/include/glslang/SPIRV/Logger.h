#pragma once

#include <string>
#include <vector>

#include "../Include/visibility.h"

namespace spv {

/// Collects messages. `GlslangToSpv` adds one only if it gives no module.
class GLSLANG_EXPORT SpvBuildLogger {
public:
    SpvBuildLogger() = default;
    SpvBuildLogger(const SpvBuildLogger&) = delete;

    void error(const std::string& text) { errors_.push_back(text); }
    void warning(const std::string& text) { warnings_.push_back(text); }
    void missingFunctionality(const std::string& feature);
    void tbdFunctionality(const std::string& feature);

    /// One on each line.
    std::string getAllMessages() const;

private:
    std::vector<std::string> planned_, missing_, warnings_, errors_;
};

}  // namespace spv
