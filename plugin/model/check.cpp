#include "plugin/model/check.hpp"

#include <algorithm>

#include "compiler/base/text.hpp"
#include "plugin/base/failure.hpp"

namespace shaderkiln {
namespace {

std::optional<Diag> compilerDiagnosticNamed(std::string_view id) {
    for (uint8_t number = 0; !nameOf(static_cast<Diag>(number)).empty(); ++number) {
        if (nameOf(static_cast<Diag>(number)) == id) return static_cast<Diag>(number);
    }
    return std::nullopt;
}

WarningPolicy parsePolicy(std::string_view id, std::string_view text) {
    const std::string word = toLower(text);
    if (word == "error") return WarningPolicy::AsErrors;
    if (word == "warning") return WarningPolicy::Report;
    if (word == "off" || word == "silent") return WarningPolicy::Suppress;
    fail("the severity of '{0}' must be error, warning or off, as in {0}=error", id);
}

}  // namespace

void Severities::set(std::string_view text) {
    const size_t equals = std::min(text.find('='), text.size());
    const std::string id = toLower(text.substr(0, equals));
    if (std::ranges::count(checkIds, id) == 0 && !compilerDiagnosticNamed(id)) {
        std::string ids;
        for (const std::string_view known : checkIds) appendItem(ids, known);
        fail("no message has the id '{}'; besides the compiler's, there are {}", id, ids);
    }
    const WarningPolicy policy = parsePolicy(id, text.substr(std::min(equals + 1, text.size())));
    std::erase_if(requests_, [&](const Request& request) { return request.id == id; });
    requests_.push_back({id, policy});
}

std::optional<Severity> Severities::of(Check check) const {
    const auto request = std::ranges::find(requests_, idOf(check), &Request::id);
    const bool findsWrongVariant = check == Check::AlwaysDefinedAxis || check == Check::UndefinedAxisValue;
    if (request == requests_.end()) return findsWrongVariant ? Severity::Error : Severity::Warning;
    if (request->policy == WarningPolicy::Report) return Severity::Warning;
    return request->policy == WarningPolicy::AsErrors ? std::optional(Severity::Error) : std::nullopt;
}

WarningPolicies Severities::forCompiler() const {
    WarningPolicies policies;
    for (const Request& request : requests_) {
        if (const std::optional<Diag> id = compilerDiagnosticNamed(request.id)) policies[*id] = request.policy;
    }
    return policies;
}

}  // namespace shaderkiln
