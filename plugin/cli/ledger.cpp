#include "plugin/cli/ledger.hpp"

#include <algorithm>
#include <unordered_map>

#include "plugin/base/encoding.hpp"
#include "plugin/build/fingerprint.hpp"
#include "plugin/build/finish.hpp"

namespace shaderkiln {
namespace {

/// For fewer, keeping the ledger costs about what it saves.
constexpr size_t fewestPrograms = 32;

/// Whether any change from `moment` on gives the file another time than it has.
bool isSettledBy(const os::FileStatus& status, os::FileTime moment) {
    // Kernels stamp files with a clock that ticks at least 64 times a second. FAT rounds to 2 s, and exFAT to 10 ms.
    const bool isRounded = status.changed % (10 * os::millisecond) == 0;
    return status.changed + (isRounded ? 2000 : 20) * os::millisecond < moment;
}

}  // namespace

Ledger::Ledger(const LocalStore* store, const Plan& plan, Services& services)
    : store_(plan.recipes.size() >= fewestPrograms ? store : nullptr), plan_(plan), services_(services) {
    if (!store_) return;
    std::string places = os::absolutePath(".");
    for (const auto& [output, origins] : plan.outputFolders) {
        for (const auto& [origin, names] : origins) places += encode(output, origin);
    }
    key_ = Digest::of(encode(std::string("ledger"), toolsDigest(), places));
    if (std::optional<Content> content = decode<Content>(store_->load(key_).value_or("")))
        earlier_ = std::move(*content);
    findings_ = std::vector<std::atomic<Finding>>(earlier_.marks.size());
    current_.resize(plan.recipes.size());
}

Digest Ledger::ordersOf(size_t program) const {
    const Recipe& recipe = plan_.recipes[program];
    const Settings& settings = recipe.settings;
    return Digest::of(encode(recipe.program, settings.key,
                             settings.validator.empty() ? "" : validatorFor(settings, services_).identity(),
                             settings.translations.empty() ? "" : services_.translator.identity()));
}

bool Ledger::holds(uint32_t mark) {
    if (mark >= findings_.size()) return false;
    if (findings_[mark] == Finding::Unknown) {
        const Mark& earlier = earlier_.marks[mark];
        findings_[mark] = os::statusOf(earlier.path) == earlier.status ? Finding::Same : Finding::Changed;
    }
    return findings_[mark] == Finding::Same;
}

bool Ledger::recall(size_t program, Outcome& outcome) {
    if (earlier_.entries.empty()) return false;
    const Digest orders = ordersOf(program);
    const auto entry = std::ranges::lower_bound(earlier_.entries, orders, {}, &Entry::orders);
    if (entry == earlier_.entries.end() || entry->orders != orders) return false;
    if (!std::ranges::all_of(entry->marks, [&](uint32_t mark) { return holds(mark); })) return false;

    current_[program].recalled = &*entry;
    outcome.status = Outcome::Status::Unchanged;
    outcome.explanation = "found in the cache";
    outcome.messages = entry->messages;
    outcome.counts = entry->counts;
    outcome.outputBytes = entry->outputBytes;
    return true;
}

void Ledger::note(size_t program, const Snapshot& snapshot, const Outcome& outcome, os::FileTime started) {
    const Recipe& recipe = plan_.recipes[program];
    // Flat files are shared with other programs, and have to be compared with theirs.
    if (!store_ || recipe.settings.flat) return;
    std::vector<Mark> marks;
    for (const auto& [name, content] : snapshot.lookups()) {
        Mark& mark = marks.emplace_back(Mark{snapshot.pathOf(name)});
        mark.status = os::statusOf(mark.path);
        const bool agrees = content.status == FileContent::Status::Missing
                                ? mark.status.kind == os::FileKind::Missing || mark.status.kind == os::FileKind::Folder
                                : mark.status.kind == os::FileKind::Regular;
        if (!agrees || !isSettledBy(mark.status, started)) return;
    }
    for (const std::string& output : outcome.outputs) marks.push_back({output, os::statusOf(output)});

    const size_t modules = variantsOf(recipe.settings).size() * recipe.program.sources.size();
    const WorkCounts counts{.cacheHits = modules,
                            .notValidated = outcome.counts.notValidated,
                            .skippedValidation = outcome.counts.skippedValidation};
    current_[program] = {.noted = Entry{ordersOf(program), {}, outcome.messages, counts, outcome.outputBytes},
                         .marks = std::move(marks)};
}

void Ledger::save() {
    if (std::ranges::none_of(current_, [](const Current& program) { return program.noted.has_value(); })) return;
    Content content;
    std::unordered_map<std::string, uint32_t> places;
    const auto placeOf = [&](const Mark& mark) {
        const auto [known, isNew] = places.try_emplace(encode(mark), static_cast<uint32_t>(content.marks.size()));
        if (isNew) content.marks.push_back(mark);
        return known->second;
    };
    const os::FileTime now = currentTime();
    for (size_t index = 0; index < current_.size(); ++index) {
        Current& program = current_[index];
        // The folder's times tell of a file that is added. Only now, since on Windows unlocking it changes them.
        const std::string& folder = plan_.recipes[index].destination.folder;
        if (program.noted) program.marks.push_back({folder, os::statusOf(folder)});
        if (program.recalled) {
            for (uint32_t& mark : content.entries.emplace_back(*program.recalled).marks)
                mark = placeOf(earlier_.marks[mark]);
        }
        // Nobody else is expected to change an output before the build is over.
        const auto isSettled = [&](const Mark& mark) { return isSettledBy(mark.status, now); };
        if (!program.noted || !std::ranges::all_of(program.marks, isSettled)) continue;
        Entry& entry = content.entries.emplace_back(std::move(*program.noted));
        for (const Mark& mark : program.marks) entry.marks.push_back(placeOf(mark));
    }
    std::ranges::sort(content.entries, {}, &Entry::orders);
    store_->store(key_, encode(content));
}

}  // namespace shaderkiln
