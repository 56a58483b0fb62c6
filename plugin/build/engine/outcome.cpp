#include "plugin/build/engine/outcome.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "compiler/base/enum_set.hpp"
#include "plugin/base/json.hpp"

namespace shaderkiln {
namespace {

constexpr int reportFormat = 1;
constexpr std::array statusNames = {"skipped", "unchanged", "written", "outdated", "failed", "aborted"};

Json figures(const WorkCounts& counts, uint64_t bytes, double milliseconds) {
    return {{"compiled", counts.compiled},
            {"optimized", counts.optimized},
            {"cache_hits", counts.cacheHits},
            {"not_validated", counts.notValidated},
            {"validation_skipped", counts.skippedValidation},
            {"output_bytes", bytes},
            {"milliseconds", std::round(milliseconds * 1000) / 1000}};
}

}  // namespace

const WrittenFile* Outcome::manifest() const {
    const auto found = std::ranges::find(outputs, manifestName, &WrittenFile::name);
    return found != outputs.end() ? &*found : nullptr;
}

void Outcome::abort(const std::string& reason) {
    status = Status::Aborted;
    explanation = reason;
    messages.push_back(Message::about("", Severity::Error, "file", reason));
}

WorkCounts totalCounts(std::span<const Outcome> outcomes) {
    WorkCounts total;
    for (const Outcome& outcome : outcomes) total += outcome.counts;
    return total;
}

std::string buildReport(std::span<const Outcome> outcomes, double milliseconds) {
    Json programs = Json::array();
    uint64_t bytes = 0;
    for (const Outcome& outcome : outcomes) {
        Json program = {{"name", outcome.name},
                        {"status", statusNames[indexOf(outcome.status)]},
                        {"explanation", outcome.explanation}};
        program.update(figures(outcome.counts, outcome.outputBytes, outcome.milliseconds));
        programs.push_back(std::move(program));
        bytes += outcome.outputBytes;
    }
    Json report = {{"format", reportFormat}, {"failed", std::ranges::count_if(outcomes, &Outcome::isBad)}};
    report.update(figures(totalCounts(outcomes), bytes, milliseconds));
    report["programs"] = std::move(programs);
    return jsonText(report);
}

}  // namespace shaderkiln
