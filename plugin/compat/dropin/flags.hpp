#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "plugin/base/failure.hpp"

/// The drop-ins' flag parser. Their command lines follow no convention that an option library knows, and its tables
/// are constants, which cost nothing at start-up.
namespace shaderkiln {

enum class LongFlagCase : uint8_t { Exact, Any };

/// The command line, from the flag that is being applied onwards.
class Arguments {
public:
    Arguments(std::span<const std::string_view> words, LongFlagCase letterCase)
        : rest_(words), letterCase_(letterCase) {}

    /// Moves to the next flag or file; false at the end.
    bool advance();
    std::string_view current() const { return current_; }

    /// How well the best of `spellings` fits the current word: the longer the higher, and 0 if none does.
    size_t match(std::string_view spellings) const;
    /// Takes the value, if the best of `spellings` has one.
    void accept(std::string_view spellings);
    std::string_view value() const { return value_; }

    /// For a flag with several values: a word that follows, and taking the next one as the value.
    std::string_view peek(size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : std::string_view(); }
    std::string_view takeValue();

    /// `parsed`, unless parsing the value has failed.
    template <typename T>
    T require(std::optional<T> parsed) const {
        if (!parsed) refuseValue();
        return *parsed;
    }

    [[noreturn]] void refuseValue() const;
    [[noreturn]] void refuseHlsl() const;

private:
    std::span<const std::string_view> rest_;
    LongFlagCase letterCase_;
    std::string_view current_;
    std::string spelled_;  ///< `current_` as the tables would spell it.
    std::string_view value_;
};

/// A bit for each character that follows a dash in `text`. Several characters have the same.
constexpr uint64_t initialsIn(std::string_view text) {
    uint64_t initials = 0;
    for (size_t at = 1; at < text.size(); ++at) {
        if (text[at - 1] == '-') initials |= uint64_t{1} << static_cast<unsigned char>(text[at]) % 64U;
    }
    return initials;
}

template <typename Command>
struct Flag {
    /// Separated by ", ". The spelling gives the syntax: "-c", "-D<joined value>" or "-o <separate value>".
    std::string_view spellings;
    /// Empty for a flag that is known only to be refused.
    std::string_view help;
    void (*apply)(Command&, Arguments&) = nullptr;
    /// Every flag is tried on every word, and a build passes dozens of `-D`.
    uint64_t initials = initialsIn(spellings);
};

/// Applies the longest match for each flag to `command`, and passes it the other words through `addInput`.
template <typename Command>
void applyFlags(std::span<const Flag<Command>> flags, Arguments arguments, Command& command) {
    while (arguments.advance()) {
        if (!arguments.current().starts_with('-') || arguments.current() == "-") {
            command.addInput(arguments.current());
            continue;
        }
        const Flag<Command>* best = nullptr;
        size_t bestLength = 0;
        const uint64_t initial = initialsIn(arguments.current().substr(0, 2));
        for (const Flag<Command>& flag : flags) {
            if ((flag.initials & initial) == 0) continue;
            if (const size_t length = arguments.match(flag.spellings); length > bestLength) {
                best = &flag;
                bestLength = length;
            }
        }
        if (best == nullptr) fail("unsupported option: '{}' (--help lists the supported ones)", arguments.current());
        arguments.accept(best->spellings);
        best->apply(command, arguments);
    }
}

std::string describeFlag(std::string_view spellings, std::string_view help);

template <typename Command>
std::string describeFlags(std::span<const Flag<Command>> flags) {
    std::string text;
    for (const Flag<Command>& flag : flags) {
        if (!flag.help.empty()) text += describeFlag(flag.spellings, flag.help);
    }
    return text;
}

}  // namespace shaderkiln
