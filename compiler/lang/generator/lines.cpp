#include "compiler/lang/generator/lines.hpp"

#include <algorithm>
#include <cctype>
#include <ranges>
#include <stdexcept>

#include "compiler/base/format.hpp"
#include "compiler/base/text.hpp"

namespace shaderkiln::generator {
namespace {

Strings split(std::string_view text, char separator) {
    Strings parts(1);
    for (const char character : text) {
        if (character == separator) {
            parts.emplace_back();
        } else {
            parts.back() += character;
        }
    }
    return parts;
}

Strings words(std::string_view text) {
    Strings parts = split(text, ' ');
    std::erase(parts, "");
    return parts;
}

void substitute(Line& line, const std::string& from, const std::string& to) {
    for (size_t at = 0; (at = line.text.find(from, at)) != std::string::npos; at += to.size()) {
        line.text.replace(at, from.size(), to);
    }
    for (Line& child : line.children) substitute(child, from, to);
}

/// `each a b: 1 2 | 3 4` repeats its lines, with `${a}` and `${b}` replaced. In a value, `-` is nothing and `~` a
/// space.
std::vector<Line> unroll(std::vector<Line> lines) {
    std::vector<Line> unrolled;
    for (Line& line : lines) {
        if (!line.text.starts_with("each ")) {
            line.children = unroll(std::move(line.children));
            unrolled.push_back(std::move(line));
            continue;
        }
        const size_t colon = line.text.find(':');
        const Strings names = words(line.text.substr(5, colon - 5));
        for (const std::string& alternative : split(line.text.substr(colon + 1), '|')) {
            const Strings values = words(alternative);
            if (values.size() != names.size()) throw std::runtime_error(line.place + ": wrong number of values");
            Line copy = line;
            for (size_t index = 0; index < names.size(); ++index) {
                std::string value = values[index] == "-" ? "" : values[index];
                std::ranges::replace(value, '~', ' ');
                substitute(copy, "${" + names[index] + "}", value);
            }
            std::ranges::move(unroll(std::move(copy.children)), std::back_inserter(unrolled));
        }
    }
    return unrolled;
}

void expandBraces(const std::string& word, Strings& expanded) {
    const size_t open = word.find('{');
    if (open == std::string::npos) {
        expanded.push_back(word);
        return;
    }
    const size_t close = word.find('}', open);
    for (const std::string& choice : split(word.substr(open + 1, close - open - 1), ',')) {
        expandBraces(word.substr(0, open) + choice + word.substr(close + 1), expanded);
    }
}

size_t endOfWord(const std::string& text, size_t at) {
    while (at < text.size() && (isIdentifierPart(text[at]) || text[at] == '{' || text[at] == '.' || text[at] == '-')) {
        at = text[at] == '{' ? std::min(text.find('}', at), text.size() - 1) + 1 : at + 1;
    }
    return at;
}

}  // namespace

std::vector<Line> readLines(const std::string& path, const std::string& text) {
    constexpr size_t indentWidth = 4;
    Line root;
    Line* continued = nullptr;
    int number = 0;
    for (std::string raw : split(text, '\n')) {
        ++number;
        raw.erase(std::min(raw.find("//"), raw.size()));
        raw.erase(raw.find_last_not_of(" \r") + 1);
        if (raw.empty()) continue;
        const bool continues = raw.ends_with('\\');
        if (continues) raw.pop_back();

        const size_t indent = raw.find_first_not_of(' ');
        Line* line = continued;
        if (!line) {
            Line* parent = &root;
            for (size_t depth = 0; depth < indent / indentWidth; ++depth) {
                if (parent->children.empty()) throw std::runtime_error(formatText("{}:{}: stray indent", path, number));
                parent = &parent->children.back();
            }
            line = &parent->children.emplace_back(Line{.place = formatText("{}:{}", path, number)});
        }
        line->text += raw.substr(indent);
        continued = continues ? line : nullptr;
    }
    return unroll(std::move(root.children));
}

Tokens::Tokens(const std::string& text) {
    for (size_t at = 0; at < text.size();) {
        size_t end = at + 1;
        if (text[at] == '"') {
            end = std::min(text.find('"', end), text.size() - 1) + 1;
            tokens_.push_back(text.substr(at, end - at));
        } else if (text.substr(at, 2) == "->") {
            tokens_.push_back(text.substr(at, ++end - at));
        } else if (text[at] != ' ') {
            end = std::max(end, endOfWord(text, at));
            expandBraces(text.substr(at, end - at), tokens_);
        }
        at = end;
    }
}

const std::string& Tokens::peek(size_t ahead) const {
    static const std::string none;
    return next_ + ahead < tokens_.size() ? tokens_[next_ + ahead] : none;
}

std::string Tokens::take() {
    if (atEnd()) throw std::runtime_error("the line ends too soon");
    return tokens_[next_++];
}

bool Tokens::accept(std::string_view token) {
    if (atEnd() || peek() != token) return false;
    ++next_;
    return true;
}

void Tokens::expect(std::string_view token) {
    if (!accept(token)) throw std::runtime_error(formatText("expected '{}' but found '{}'", token, peek()));
}

bool Tokens::atNumber() const {
    return !atEnd() && (isDigit(peek()[0]) || (peek().size() > 1 && peek()[0] == '-' && isDigit(peek()[1])));
}

int Tokens::takeNumber() {
    return static_cast<int>(std::stoll(take(), nullptr, 0));
}

std::string Tokens::takeQuoted() {
    if (!atQuoted()) throw std::runtime_error("expected quoted text");
    const std::string token = take();
    return token.substr(1, token.size() - 2);
}

Strings Tokens::takeCapitalized() {
    Strings names;
    while (!atEnd() && std::isupper(static_cast<unsigned char>(peek()[0])) != 0) names.push_back(take());
    return names;
}

std::string pascalCase(std::string_view name) {
    std::string result;
    for (std::string part : split(name, '_')) {
        if (!part.empty()) part[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(part[0])));
        result += part;
    }
    return result;
}

}  // namespace shaderkiln::generator
