#include <set>

#include "compiler/base/text.hpp"
#include "plugin/editor/typing.hpp"

namespace shaderkiln::editor {
namespace {

struct OpenCall {
    size_t nameStart = 0;
    std::string name;
    size_t argument = 0;
};

/// From the innermost outwards, within the statement that `code` ends in.
std::vector<OpenCall> openCallsIn(std::string_view code) {
    std::vector<OpenCall> calls;
    size_t commas = 0;
    int depth = 0;
    for (size_t at = code.size(); at-- > 0 && std::string_view(";{}").find(code[at]) == std::string_view::npos;) {
        const char character = code[at];
        if (character == ')' || character == ']') ++depth;
        if (character == ',' && depth == 0) ++commas;
        if ((character != '(' && character != '[') || depth-- > 0) continue;
        const size_t end = code.substr(0, at).find_last_not_of(" \t\r\n") + 1;
        const size_t start = startOfWord(code, end);
        if (character == '(' && start != end)
            calls.push_back({start, std::string(code.substr(start, end - start)), commas});
        depth = 0;
        commas = 0;
    }
    return calls;
}

std::vector<Meaning> calleesNamed(const Analysis& analysis, std::string_view name) {
    std::vector<Meaning> callees;
    for (const Occurrence& occurrence : analysis.index().occurrences) {
        const bool isNew = occurrence.mention == Mention::Declaration && occurrence.name.text() == name &&
                           std::ranges::find(callees, occurrence.meaning) == callees.end();
        if (isNew) callees.push_back(occurrence.meaning);
    }
    for (const lang::Overload* overload : overloadsIn(*analysis.index().dialect, name)) callees.emplace_back(overload);
    return callees;
}

}  // namespace

std::string withoutComments(std::string_view text, bool& endsInComment) {
    std::string code(text);
    endsInComment = false;
    for (size_t at = code.find_first_of("/\""); at != std::string::npos; at = code.find_first_of("/\"", at + 1)) {
        if (code[at] == '"') {
            at = code.find_first_of("\"\r\n", at + 1);
            if (at == std::string::npos) break;
        }
        const bool isBlock = text.substr(at, 2) == "/*";
        if (!isBlock && text.substr(at, 2) != "//") continue;
        const size_t close = isBlock ? code.find("*/", at + 2) : code.find_first_of("\r\n", at);
        endsInComment = close == std::string::npos;
        const size_t end = endsInComment ? code.size() : close + (isBlock ? 2 : 0);
        code.replace(at, end - at, end - at, ' ');
    }
    return code;
}

size_t startOfWord(std::string_view text, size_t end) {
    while (end > 0 && isIdentifierPart(text[end - 1])) --end;
    return end;
}

CallHelp helpWithCall(const Analysis& analysis, const std::string& file, std::string_view text, uint32_t cursor) {
    bool isInComment = false;
    for (const OpenCall& call : openCallsIn(withoutComments(text.substr(0, cursor), isInComment))) {
        const Analysis::Sighting* resolved = analysis.sightingAt(file, static_cast<uint32_t>(call.nameStart));
        CallHelp help{.argument = call.argument};
        std::optional<size_t> likeliest;
        std::set<std::string> shown;
        for (const Meaning& callee : calleesNamed(analysis, call.name)) {
            std::optional<Signature> signature = signatureFor(callee);
            if (!signature || !shown.insert(signature->text()).second) continue;
            const bool isResolved = resolved != nullptr && resolved->occurrence->meaning == callee;
            if (signature->parameters.size() > call.argument && (isResolved || !likeliest))
                likeliest = help.signatures.size();
            help.signatures.push_back(std::move(*signature));
        }
        help.likeliest = likeliest.value_or(0);
        if (!help.signatures.empty()) return help;
    }
    return {};
}

}  // namespace shaderkiln::editor
