#pragma once

#include <span>
#include <string>

#include "plugin/build/message.hpp"

namespace shaderkiln {

/// The rendered text with ANSI colours.
std::string colouredMessage(const Message& message);

/// A workflow command of GitHub Actions.
std::string gitHubAnnotation(const Message& message);

std::string messagesAsJson(std::span<const Message> messages);

/// SARIF 2.1.0. GitHub refuses a result without a place, so one that has none is put in `mainFile`.
std::string messagesAsSarif(std::span<const Message> messages, const std::string& mainFile);

}  // namespace shaderkiln
