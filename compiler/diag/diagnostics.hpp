#pragma once

#include <exception>
#include <span>
#include <string>
#include <vector>

#include "compiler/base/format.hpp"
#include "compiler/diag/diagnostic_names.hpp"
#include "compiler/diag/source_map.hpp"

namespace shaderkiln {

enum class Severity : uint8_t { Warning, Error };
enum class WarningPolicy : uint8_t { Report, Suppress, AsErrors };

struct Diagnostic {
    struct Note {
        SourceLoc loc;
        std::string message;
    };

    Severity severity = Severity::Error;
    Diag id = Diag::Syntax;
    SourceLoc loc;
    std::string message;
    std::vector<Note> notes;
    /// What was going on, for a diagnostic about more than one file: "Linking vertex stage".
    std::string activity;

    template <typename... Args>
    Diagnostic& note(SourceLoc where, Pattern<Args...> pattern, const Args&... arguments) {
        notes.push_back({where, formatText<Args...>(pattern, arguments...)});
        return *this;
    }
};

/// Unwinds a phase that cannot go on. The reason has been reported.
struct Abandoned : std::exception {};

class Diagnostics {
public:
    explicit Diagnostics(WarningPolicy policy = WarningPolicy::Report) : policy_(policy) {}

    /// The result takes notes, and is valid until the next report.
    template <typename... Args>
    Diagnostic& error(SourceLoc loc, Diag id, Pattern<Args...> pattern, const Args&... arguments) {
        return report(Severity::Error, loc, id, pattern, fmt::make_format_args(arguments...));
    }

    template <typename... Args>
    Diagnostic& warning(SourceLoc loc, Diag id, Pattern<Args...> pattern, const Args&... arguments) {
        return report(Severity::Warning, loc, id, pattern, fmt::make_format_args(arguments...));
    }

    template <typename... Args>
    [[noreturn]] void fatal(SourceLoc loc, Diag id, Pattern<Args...> pattern, const Args&... arguments) {
        error<Args...>(loc, id, pattern, arguments...);
        throw Abandoned();
    }

    void setActivity(std::string activity) { activity_ = std::move(activity); }

    std::span<const Diagnostic> all() const { return reported_; }
    size_t errorCount() const { return errorCount_; }

private:
    Diagnostic& report(Severity severity, SourceLoc loc, Diag id, fmt::string_view pattern, fmt::format_args arguments);

    WarningPolicy policy_;
    std::vector<Diagnostic> reported_;
    Diagnostic discarded_;
    std::string activity_;
    size_t errorCount_ = 0;
};

/// Counts one level of recursion, and abandons the compile where the stack would be at risk.
class NestingGuard {
public:
    NestingGuard(int& depth, Diagnostics& diagnostics, SourceLoc loc);
    NestingGuard(const NestingGuard&) = delete;
    NestingGuard& operator=(const NestingGuard&) = delete;
    ~NestingGuard() { --depth_; }

private:
    int& depth_;
};

}  // namespace shaderkiln
