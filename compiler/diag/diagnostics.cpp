#include "compiler/diag/diagnostics.hpp"

#include "compiler/base/input_limits.hpp"

namespace shaderkiln {

std::string_view nameOf(Diag id) {
    switch (id) {
#define SHADERKILN_CASE(enumerator, name) \
    case Diag::enumerator: return name;
        SHADERKILN_DIAGNOSTICS(SHADERKILN_CASE)
#undef SHADERKILN_CASE
    }
    return {};
}

Diagnostic& Diagnostics::report(Severity severity, SourceLoc loc, Diag id, fmt::string_view pattern,
                                fmt::format_args arguments) {
    ++complaintCount_;
    WarningPolicy policy = warnings_;
    // After a mismatch each stage is still sound by itself, so its module can be made.
    const bool isNegotiable = severity == Severity::Warning || id == Diag::StageMismatch;
    if (const auto exception = exceptions_.find(id); isNegotiable && exception != exceptions_.end()) {
        policy = exception->second;
        severity = policy == WarningPolicy::AsErrors ? Severity::Error : Severity::Warning;
    }
    const bool isWarning = severity == Severity::Warning;
    if (isWarning && (policy == WarningPolicy::Suppress || reported_.size() >= input_limits::errors)) {
        return discarded_ = {};
    }
    if (!isWarning && errorCount_ >= input_limits::errors) {
        if (errorCount_++ == input_limits::errors) {
            reported_.push_back({Severity::Error, Diag::InputLimit, loc, "too many errors; stopping here"});
        }
        throw Abandoned();
    }

    std::string message = formatArguments(pattern, arguments);
    if (!reported_.empty() && reported_.back().message == message &&
        sources_.fileLoc(reported_.back().loc) == sources_.fileLoc(loc)) {
        errorCount_ += isWarning ? 0 : 1;
        return discarded_ = {};
    }
    errorCount_ += isWarning ? 0 : 1;
    return reported_.emplace_back(Diagnostic{severity, id, loc, std::move(message), {}, activity_});
}

Diagnostic& Diagnostics::reportBreach(Breach kind, SourceLoc loc, Diag id, fmt::string_view pattern,
                                      fmt::format_args arguments) {
    if (kind == Breach::Downgradable && downgradesErrors_)
        return report(Severity::Warning, loc, id, pattern, arguments);
    if (kind != Breach::Lapse || lapses_ == LapsePolicy::Refuse)
        return report(Severity::Error, loc, id, pattern, arguments);
    if (lapses_ == LapsePolicy::Ignore) return discarded_ = {};
    const std::string message = formatArguments(pattern, arguments);
    return report(Severity::Warning, loc, id, "{} (accepted, as by glslang)", fmt::make_format_args(message));
}

void Diagnostics::retractFrom(SourceLoc first) {
    while (!reported_.empty() && sources_.fileLoc(reported_.back().loc) >= first) reported_.pop_back();
}

void NestingGuard::refuse(Diagnostics& diagnostics, SourceLoc loc) {
    diagnostics.fatal(loc, Diag::InputLimit, "nested more than {} levels deep", input_limits::nesting);
}

}  // namespace shaderkiln
