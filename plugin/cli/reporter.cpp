#include "plugin/cli/reporter.hpp"

#include <algorithm>

#include "plugin/base/system/console.hpp"
#include "plugin/base/system/os.hpp"
#include "plugin/base/text.hpp"
#include "plugin/cli/message_formats.hpp"

namespace shaderkiln {
namespace {

std::string progressBar(size_t done, size_t total) {
    constexpr size_t width = 30;
    return formatText("[{:{}}] {}/{}", std::string(done * width / total, '='), width, done, total);
}

std::string summary(std::span<const Outcome> outcomes, double milliseconds) {
    const auto with = [&](Outcome::Status status) { return std::ranges::count(outcomes, status, &Outcome::status); };
    std::string text = counted(outcomes.size(), "program");
    const auto mention = [&](auto count, std::string_view what) {
        if (count != 0) text += formatText(", {} {}", count, what);
    };
    mention(with(Outcome::Status::Failed) + with(Outcome::Status::Aborted), "failed");
    mention(with(Outcome::Status::Outdated), "out of date");
    mention(with(Outcome::Status::Skipped), "skipped");
    const WorkCounts counts = totalCounts(outcomes);
    text += formatText(": {} compiled", counted(counts.compiled, "module"));
    mention(counts.optimized, "optimized");
    mention(counts.cacheHits, "from the cache");
    mention(counts.notValidated, "not validated");
    return text + formatText(" in {:.0f} ms", milliseconds);
}

std::string mainFileOf(const Plan& plan) {
    if (!plan.projectFiles.empty()) return plan.projectFiles.front();
    return plan.recipes.empty() ? "." : plan.recipes.front().program.sources.front().path;
}

}  // namespace

Reporter::Reporter(Presentation presentation, const Plan& plan)
    : presentation_(presentation),
      programCount_(plan.recipes.size()),
      mainFile_(mainFileOf(plan)),
      colour_(os::isTerminal(stderr) && environmentVariable("NO_COLOR").empty()),
      progress_(os::isTerminal(stderr) && !presentation.quiet) {}

void Reporter::programDone(const Outcome& outcome) {
    const std::scoped_lock lock(mutex_);
    eraseProgress();
    printMessages(outcome.messages);
    if (presentation_.explain) printInformation(outcome.name + ": " + outcome.explanation);
    if (progress_) printError(progressBar(++done_, programCount_));
}

void Reporter::buildDone(std::span<const Outcome> outcomes, std::span<const Message> others, double milliseconds) {
    eraseProgress();
    printMessages(others);
    if (printsDocument()) {
        std::vector<Message> all;
        const auto gather = [&](std::span<const Message> messages) {
            for (const Message& message : messages) {
                if (said_.insert(message.rendered).second) all.push_back(message);
            }
        };
        for (const Outcome& outcome : outcomes) gather(outcome.messages);
        gather(others);
        printOutput(presentation_.format == MessageFormat::Json ? messagesAsJson(all)
                                                                : messagesAsSarif(all, mainFile_));
    }
    if (!presentation_.quiet) printInformation(summary(outcomes, milliseconds));
}

bool Reporter::printsDocument() const {
    return presentation_.format == MessageFormat::Json || presentation_.format == MessageFormat::Sarif;
}

void Reporter::printMessages(std::span<const Message> messages) {
    if (printsDocument()) return;
    for (const Message& message : messages) {
        if (!said_.insert(message.rendered).second) continue;
        if (presentation_.format == MessageFormat::GitHub) {
            printOutput(gitHubAnnotation(message));
        } else {
            printError(colour_ ? colouredMessage(message) : message.rendered);
        }
    }
}

void Reporter::printInformation(const std::string& line) const {
    if (printsDocument()) {
        printError(line + '\n');
    } else {
        printOutput(line + '\n');
    }
}

void Reporter::eraseProgress() const {
    if (progress_) printError("\r\x1b[K");
}

}  // namespace shaderkiln
