#include <set>

#include "compiler/ast/shader.hpp"
#include "plugin/base/system/files.hpp"
#include "plugin/base/text.hpp"
#include "plugin/editor/typing.hpp"

namespace shaderkiln::editor {
namespace {

using lang::WordKind;

/// The files as they are, but for one.
class WithEdit final : public FileSystem {
public:
    WithEdit(FileSystem& files, std::string file, std::string text)
        : files_(files), file_(std::move(file)), text_(std::move(text)) {}

    FileContent read(const std::string& path) override {
        FileContent content = files_.read(path);
        if (canonicalPath(path) == file_) content.bytes = text_;
        return content;
    }

private:
    FileSystem& files_;
    const std::string file_;
    const std::string text_;
};

class Candidates {
public:
    /// The first of each text stays.
    void add(Candidate candidate) {
        if (texts_.insert(candidate.text).second) list_.push_back(std::move(candidate));
    }

    void addOwn(Name name, const Meaning& meaning) {
        if (name.text() != CursorContext::cursorWord)
            add({std::string(name.text()), kindOf(meaning), declarationOf(meaning), true});
    }

    void addEach(std::string_view words) {
        for (const std::string_view word : split(words, ' ')) add({std::string(word)});
    }

    void addWords(const Dialect& dialect, EnumSet<WordKind> kinds) {
        for (const lang::Word& word : lang::table<lang::Word>()) {
            if (kinds.has(word.kind) && dialect.allows(*word.gate)) addWord(dialect, word);
        }
    }

    void addMembers(const Dialect& dialect, const Type& type) {
        for (uint32_t index = 0; type.record && index < type.members().size(); ++index) {
            const Member& member = type.members()[index];
            if (!member.builtin || dialect.allows(*member.builtin->gate))
                addOwn(member.name, MemberOf{type.record, index});
        }
        if (type.isScalarOrVector() && !type.isLongVector()) addSwizzles(type, "");
        if (type.isArray() || type.isVector() || type.isMatrix()) add({"length", Kind::Function, "int length()"});
    }

    /// Each component, each run from the first, and what has been typed with one more.
    void addSwizzles(const Type& type, std::string_view typed) {
        for (std::string_view letters : {"xyzw", "rgba", "stpq"}) {
            letters = letters.substr(0, type.rows());
            const auto offer = [&](std::string swizzle) {
                const auto count = static_cast<uint32_t>(swizzle.size());
                add({std::move(swizzle), Kind::Member, nameOf(*numericType(type.scalar(), count)), true});
            };
            for (size_t count = 1; count <= letters.size(); ++count) offer(std::string(letters.substr(0, count)));
            if (typed.size() >= 4 || typed.find_first_not_of(letters) != std::string_view::npos) continue;
            for (const char letter : letters) offer(std::string(typed) + letter);
        }
    }

    std::vector<Candidate> take() { return std::move(list_); }

private:
    void addWord(const Dialect& dialect, const lang::Word& word) {
        std::string name(word.name.view());
        if (word.kind == WordKind::Function) {
            const std::vector<const lang::Overload*> overloads = overloadsIn(dialect, name);
            if (!overloads.empty()) add({std::move(name), Kind::Function, declarationOf(overloads.front())});
        } else if (word.kind == WordKind::Variable) {
            add({std::move(name), Kind::Variable, nameOf(*word.row<lang::VariableInfo>().shape)});
        } else if (word.kind == WordKind::BlockMember) {
            for (const lang::VariableInfo& member : word.row<lang::VariableInfo>().record->members) {
                if (member.name.view() == name && dialect.allows(*member.gate))
                    add({name, Kind::Variable, nameOf(*member.shape)});
            }
        } else if (word.kind != WordKind::Extension || dialect.supports(word.as<Extension>())) {
            add({std::move(name), word.kind == WordKind::Type ? Kind::Type : Kind::Keyword});
        }
    }

    std::set<std::string> texts_;
    std::vector<Candidate> list_;
};

/// `typed` follows the opening quote or bracket.
Completion completeInclude(const Unit& unit, const std::string& file, std::string_view typed, bool isQuoted,
                           uint32_t cursor) {
    std::vector<std::string> folders = unit.recipe->settings.includeDirectories;
    if (isQuoted) folders.insert(folders.begin(), std::string(folderOf(file)));
    std::string inner(typed.substr(0, typed.find_last_of("/\\") + 1));
    std::ranges::replace(inner, '\\', '/');
    Candidates candidates;
    for (const std::string& folder : folders) {
        const std::string place = joinPath(folder, inner);
        std::vector<os::FolderEntry> entries = entriesOf(place);
        std::ranges::sort(entries, {}, &os::FolderEntry::name);
        for (const os::FolderEntry& entry : entries) {
            const std::string path = joinPath(place, entry.name);
            if (entry.name.starts_with('.') || path == file) continue;
            candidates.add(isFolder(path) ? Candidate{entry.name + '/', Kind::Folder}
                                          : Candidate{entry.name, Kind::File});
        }
    }
    return {cursor - static_cast<uint32_t>(typed.size() - inner.size()), candidates.take()};
}

/// For a place that the parser never sees: in a directive, or in a group that is left out.
void addGlobals(const Analysis& analysis, Candidates& candidates, bool onlyMacros) {
    for (const Occurrence& occurrence : analysis.index().occurrences) {
        const auto* variable = std::get_if<const Variable*>(&occurrence.meaning);
        const Kind kind = kindOf(occurrence.meaning);
        const bool isGlobal =
            variable ? (*variable)->scope == VariableScope::Global : kind != Kind::Member && kind != Kind::Block;
        if (occurrence.mention == Mention::Declaration && isGlobal && (!onlyMacros || kind == Kind::Macro))
            candidates.addOwn(occurrence.name, occurrence.meaning);
    }
}

/// `before` is the line from after its `#` to the word at the cursor.
void completeDirective(const Analysis& analysis, std::string_view before, Candidates& candidates) {
    if (before.empty()) {
        candidates.addEach("define undef if ifdef ifndef elif else endif include extension version pragma error line");
    } else if (before.starts_with("extension") && before.find(':') != std::string_view::npos) {
        candidates.addEach("require enable warn disable");
    } else if (before.starts_with("extension")) {
        candidates.addWords(*analysis.index().dialect, {WordKind::Extension});
    } else if (before.starts_with("if") || before.starts_with("elif") || before.starts_with("undef") ||
               before.starts_with("define")) {
        addGlobals(analysis, candidates, !before.starts_with("define"));
    }
}

std::string_view withoutIndentation(std::string_view line) {
    return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
}

}  // namespace

Completion complete(const Unit& unit, FileSystem& files, const std::string& file, std::string_view text,
                    uint32_t cursor) {
    bool isInComment = false;
    const std::string code = withoutComments(text.substr(0, cursor), isInComment);
    const size_t start = startOfWord(code, cursor);
    const std::string_view line = withoutIndentation(std::string_view(code).substr(code.find_last_of("\r\n") + 1));
    const std::string_view typed = text.substr(start, cursor - start);
    Candidates candidates;
    const auto finish = [&] { return Completion{static_cast<uint32_t>(start), candidates.take()}; };
    if (isInComment) return finish();

    if (line.starts_with('#')) {
        const std::string_view directive = withoutIndentation(line.substr(1));
        const size_t opening = directive.find_first_of("\"<");
        const bool isInPath = directive.starts_with("include") && opening != std::string_view::npos &&
                              directive.find_first_of("\">", opening + 1) == std::string_view::npos;
        if (isInPath)
            return completeInclude(unit, file, directive.substr(opening + 1), directive[opening] == '"', cursor);
        completeDirective(Analysis(unit, files), directive.substr(0, directive.size() - typed.size()), candidates);
        return finish();
    }

    const size_t previous = std::string_view(code).substr(0, start).find_last_not_of(" \t\r\n");
    const bool followsDot = previous != std::string_view::npos && code[previous] == '.';
    const bool isInNumber =
        (!typed.empty() && isDigit(typed[0])) || (followsDot && isDigit(code[startOfWord(code, previous)]));
    if (isInNumber) return finish();

    // The compiler itself says what is in sight, when it comes to a marker in place of the word.
    size_t end = cursor;
    while (end < text.size() && isIdentifierPart(text[end])) ++end;
    WithEdit marked(files, file,
                    formatText("{}{} {}", text.substr(0, start), CursorContext::cursorWord, text.substr(end)));
    const Analysis analysis(unit, marked);
    const std::optional<CursorContext>& context = analysis.index().cursor;
    const Dialect& dialect = context ? context->dialect : *analysis.index().dialect;

    if (followsDot) {
        const Type* base = context ? context->selectedFrom : nullptr;
        if (base) candidates.addMembers(dialect, *base);
        if (base && base->isScalarOrVector() && !base->isLongVector()) candidates.addSwizzles(*base, typed);
    } else if (context && context->isInLayout) {
        candidates.addWords(dialect, lang::layoutKinds);
    } else {
        for (const Occurrence& visible : context ? context->visible : std::vector<Occurrence>()) {
            const auto* variable = std::get_if<const Variable*>(&visible.meaning);
            if (!variable || !(*variable)->type->isError()) candidates.addOwn(visible.name, visible.meaning);
        }
        if (!context) addGlobals(analysis, candidates, false);
        candidates.addWords(
            dialect, lang::keywordKinds | EnumSet{WordKind::Function, WordKind::Variable, WordKind::BlockMember});
    }
    return finish();
}

}  // namespace shaderkiln::editor
