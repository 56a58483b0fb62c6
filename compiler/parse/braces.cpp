#include "compiler/parse/braces.hpp"

namespace shaderkiln {

void Braces::close(SourceLoc loc) {
    if (open_.empty()) return;
    closed_.push_back({open_.back(), loc});
    open_.pop_back();
    if (open_.empty()) closed_.clear();
}

std::string_view Braces::indentationAt(SourceLoc loc) const {
    const std::string_view line = sources_.position(loc).lineText;
    return line.substr(0, line.find_first_not_of(" \t"));
}

bool Braces::looksGlobal(SourceLoc loc) const {
    const bool isOnLaterLine =
        sources_.position(loc).lineText.data() != sources_.position(open_.front()).lineText.data();
    return isOnLaterLine && indentationAt(loc).size() <= indentationAt(open_.front()).size();
}

SourceLoc Braces::findUnclosed() const {
    const auto isTooFarLeft = [&](const Pair& pair) {
        return indentationAt(pair.close).size() < indentationAt(pair.open).size();
    };
    const auto stolen = std::ranges::find_if(closed_, isTooFarLeft);
    return stolen == closed_.end() ? open_.back() : stolen->open;
}

SourceLoc Braces::findOutdent(SourceLoc brace) const {
    const std::string_view text = sources_.textFrom(brace);
    const size_t own = indentationAt(brace).size();
    for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', end + 1)) {
        const std::string_view rest = text.substr(end + 1);
        const size_t indentation = rest.find_first_not_of(" \t");
        if (indentation > own) continue;
        const bool isCode = std::string_view("\r\n#/").find(rest[indentation]) == std::string_view::npos;
        const bool isLabel =
            rest.substr(indentation).starts_with("case ") || rest.substr(indentation).starts_with("default");
        if (isCode && !isLabel) return sources_.fileLoc(brace) + (end + 1);
    }
    return {};
}

void Braces::reportMissing(SourceLoc noticedAt) {
    const SourceLoc brace = findUnclosed();
    const SourceLoc outdent = findOutdent(brace);
    if (outdent) diagnostics_.retractFrom(outdent);
    const SourceLoc loc = outdent ? outdent + indentationAt(outdent).size() : noticedAt;
    Diagnostic& diagnostic =
        diagnostics_.error(loc, Diag::Syntax, "expected '}}'{}", outdent ? " before this" : ", but the file ends")
            .note(brace, "to close this '{{'");
    diagnostic.noticedAt = noticedAt;

    const std::string_view text = sources_.inclusionAt(brace).text;
    const std::string_view lineEnd = text.find("\r\n") == std::string_view::npos ? "\n" : "\r\n";
    const SourceLoc place = outdent ? outdent : sources_.fileLoc(brace) + sources_.textFrom(brace).size();
    const bool startsLine = outdent || text.ends_with('\n');
    diagnostic.fix = {{place, place}, formatText("{}{}}}{}", startsLine ? "" : lineEnd, indentationAt(brace), lineEnd)};
    open_.clear();
    closed_.clear();
}

}  // namespace shaderkiln
