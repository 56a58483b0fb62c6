#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "plugin/build/build_program.hpp"
#include "plugin/cli/outcome.hpp"
#include "plugin/model/plan.hpp"

namespace shaderkiln {

/// What the file system said of each program's inputs and outputs when it was last up to date. A large build with
/// nothing to do then reads no file but this, which is one entry of the local cache.
///
/// A file counts as unchanged only if its identity, its size and its two times are. One that was so new that a further
/// edit could have had the same times is not trusted. Threads may work on different programs at once.
class Ledger {
public:
    /// Does nothing if `store` is null. `plan` and `services` must outlive the ledger.
    Ledger(const LocalStore* store, const Plan& plan, Services& services);

    /// Fills in the outcome and returns true, if nothing that concerns the program has changed.
    bool recall(size_t program, Outcome& outcome);
    /// The outputs must be up to date, and locked. `started` is from before the snapshot read anything.
    void note(size_t program, const Snapshot& snapshot, const Outcome& outcome, os::FileTime started);
    void save();

private:
    struct Mark {
        std::string path;
        os::FileStatus status;

        static auto fields(auto& self) { return std::tie(self.path, self.status); }
    };

    struct Entry {
        Digest orders;
        std::vector<uint32_t> marks;
        std::vector<Message> messages;
        WorkCounts counts;
        uint64_t outputBytes = 0;

        static auto fields(auto& self) {
            return std::tie(self.orders, self.marks, self.messages, self.counts, self.outputBytes);
        }
    };

    struct Content {
        std::vector<Mark> marks;     ///< A header that many programs share has one.
        std::vector<Entry> entries;  ///< In the order of their orders.

        static auto fields(auto& self) { return std::tie(self.marks, self.entries); }
    };

    /// What is known of a program after this build.
    struct Current {
        const Entry* recalled = nullptr;
        std::optional<Entry> noted;
        std::vector<Mark> marks;  ///< Of `noted`.
    };

    enum class Finding : uint8_t { Unknown, Same, Changed };

    Digest ordersOf(size_t program) const;
    bool holds(uint32_t mark);

    const LocalStore* store_;
    const Plan& plan_;
    Services& services_;
    Digest key_;
    Content earlier_;
    std::vector<std::atomic<Finding>> findings_;  ///< For each earlier mark.
    std::vector<Current> current_;                ///< For each program.
};

}  // namespace shaderkiln
