#include "plugin/pipeline/message.hpp"

#include "compiler/diag/render.hpp"

namespace shaderkiln {
namespace {

Place placeOf(SourceLoc loc, const SourceMap& sources) {
    const Position position = sources.position(loc);
    return {std::string(position.file), position.line, position.column};
}

}  // namespace

Message Message::from(const Diagnostic& diagnostic, const SourceMap& sources) {
    Message message{.severity = diagnostic.severity,
                    .id = std::string(nameOf(diagnostic.id)),
                    .place = placeOf(diagnostic.loc, sources),
                    .text = diagnostic.message,
                    .rendered = renderDiagnostic(diagnostic, sources)};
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
