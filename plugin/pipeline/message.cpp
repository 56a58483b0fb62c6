#include "plugin/pipeline/message.hpp"

#include "compiler/diag/render.hpp"

namespace shaderkiln {
namespace {

int32_t utf16Length(std::string_view utf8) {
    int32_t units = 0;
    for (const char character : utf8) {
        const auto byte = static_cast<unsigned char>(character);
        const bool continues = (byte & 0xC0U) == 0x80U;
        const bool needsSurrogates = byte >= 0xF0U;
        if (!continues) units += needsSurrogates ? 2 : 1;
    }
    return units;
}

Place placeOf(SourceLoc loc, const SourceMap& sources) {
    const Position position = sources.position(loc);
    const int32_t utf16Column =
        position.column > 0 ? utf16Length(position.lineText.substr(0, static_cast<size_t>(position.column) - 1)) + 1
                            : 0;
    return {std::string(position.file), position.line, position.column, utf16Column};
}

}  // namespace

Message Message::from(const Diagnostic& diagnostic, const SourceMap& sources) {
    return from(diagnostic, sources, nameOf(diagnostic.id));
}

Message Message::from(const Diagnostic& diagnostic, const SourceMap& sources, std::string_view id) {
    Message message{.severity = diagnostic.severity,
                    .id = std::string(id),
                    .place = placeOf(diagnostic.loc, sources),
                    .text = diagnostic.message,
                    .rendered = renderDiagnostic(diagnostic, sources, id)};
    for (const Diagnostic::Note& note : diagnostic.notes) {
        message.notes.push_back({placeOf(note.loc, sources), note.message});
    }
    return message;
}

Message Message::about(const std::string& file, Severity severity, std::string id, std::string text) {
    std::string rendered =
        formatText("{}: {}: {} [{}]\n", file.empty() ? "shaderkiln" : file, nameOf(severity), text, id);
    return {severity, std::move(id), {file}, std::move(text), {}, std::move(rendered)};
}

void Message::addNote(std::string note) {
    rendered += "note: " + note + '\n';
    notes.push_back({{}, std::move(note)});
}

}  // namespace shaderkiln
