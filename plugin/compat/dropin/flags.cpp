#include "plugin/compat/dropin/flags.hpp"

#include <algorithm>

#include "compiler/base/text.hpp"

namespace shaderkiln {
namespace {

struct Spelling {
    enum class Value : uint8_t { None, Joined, Separate };

    std::string_view name;
    Value value = Value::None;

    /// A whole word outranks a prefix of the same length: `-D` is not `-D<macro>`.
    size_t rank() const { return 2 * name.size() + (value == Value::Joined ? 0 : 1); }
};

Spelling parseSpelling(std::string_view text) {
    const size_t end = text.find_first_of(" <");
    if (end == std::string_view::npos) return {text};
    return {text.substr(0, end), text[end] == ' ' ? Spelling::Value::Separate : Spelling::Value::Joined};
}

std::optional<Spelling> bestSpelling(std::string_view spellings, std::string_view word) {
    std::optional<Spelling> best;
    while (!spellings.empty()) {
        const size_t end = std::min(spellings.find(", "), spellings.size());
        const Spelling spelling = parseSpelling(spellings.substr(0, end));
        spellings.remove_prefix(std::min(end + 2, spellings.size()));
        const bool fits =
            spelling.value == Spelling::Value::Joined ? word.starts_with(spelling.name) : word == spelling.name;
        if (fits && (!best || spelling.rank() > best->rank())) best = spelling;
    }
    return best;
}

}  // namespace

bool Arguments::advance() {
    if (rest_.empty()) return false;
    current_ = rest_.front();
    rest_ = rest_.subspan(1);
    spelled_ =
        letterCase_ == LongFlagCase::Any && current_.starts_with("--") ? toLower(current_) : std::string(current_);
    value_ = {};
    return true;
}

size_t Arguments::match(std::string_view spellings) const {
    const std::optional<Spelling> spelling = bestSpelling(spellings, spelled_);
    return spelling ? spelling->rank() : 0;
}

void Arguments::accept(std::string_view spellings) {
    const Spelling spelling = bestSpelling(spellings, spelled_).value_or(Spelling());
    if (spelling.value == Spelling::Value::Joined) value_ = current_.substr(spelling.name.size());
    if (spelling.value == Spelling::Value::Separate) takeValue();
}

std::string_view Arguments::takeValue() {
    if (rest_.empty()) fail("argument to '{}' is missing", current_);
    value_ = rest_.front();
    rest_ = rest_.subspan(1);
    return value_;
}

void Arguments::refuseValue() const {
    fail("invalid value '{}' in '{}'", value_, current_);
}

void Arguments::refuseHlsl() const {
    fail("'{}' is for HLSL, and Shaderkiln compiles only GLSL", current_);
}

std::string describeFlag(std::string_view spellings, std::string_view help) {
    constexpr size_t column = 30;
    if (spellings.size() < column) return formatText("  {:{}}{}\n", spellings, column, help);
    return formatText("  {}\n  {:{}}{}\n", spellings, "", column, help);
}

}  // namespace shaderkiln
