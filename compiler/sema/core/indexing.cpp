#include "compiler/sema/core/indexing.hpp"

namespace shaderkiln {
namespace {

/// For a function, its latest overload.
std::optional<Meaning> meaningOf(const Checker& checker, const Symbol& symbol) {
    switch (symbol.kind) {
        case Symbol::Kind::Variable:
            // A stand-in for an undeclared name has no type, but neither has a declaration that is half written.
            return symbol.variable;
        case Symbol::Kind::BlockMember: {
            const Record* block = symbol.variable->type->innermost().record;
            const std::optional<uint32_t> index = block ? block->find(symbol.name) : std::nullopt;
            return index ? std::optional<Meaning>(MemberOf{block, *index}) : std::nullopt;
        }
        case Symbol::Kind::Type: return symbol.type->record ? Meaning(symbol.type->record) : symbol.type->signature;
        case Symbol::Kind::Function: return checker.functions.get(symbol.name);
        case Symbol::Kind::BlockName: break;
    }
    return std::nullopt;
}

}  // namespace

void noteOccurrence(Checker& checker, Name name, SourceLoc loc, Meaning meaning, Mention mention) {
    if (name && loc) checker.index->occurrences.push_back({name, loc, meaning, mention});
}

void noteSymbol(Checker& checker, const Symbol& symbol, SourceLoc loc, Mention mention) {
    if (const std::optional<Meaning> meaning = meaningOf(checker, symbol))
        noteOccurrence(checker, symbol.name, loc, *meaning, mention);
}

void noteUse(Checker& checker, Name name, SourceLoc loc) {
    if (const Symbol* symbol = checker.scopes.find(name)) noteSymbol(checker, *symbol, loc, Mention::Use);
}

void noteRecord(Checker& checker, const Record& record) {
    noteOccurrence(checker, record.name, record.loc, &record, Mention::Declaration);
    for (uint32_t index = 0; index < record.members.size(); ++index) {
        const Member& member = record.members[index];
        noteOccurrence(checker, member.name, member.loc, MemberOf{&record, index}, Mention::Declaration);
    }
}

void noteField(Checker& checker, const Type& base, Name field, SourceLoc loc) {
    if (CursorContext* cursor = cursorAt(checker, field)) cursor->selectedFrom = &base;
    if (const std::optional<uint32_t> index = base.record ? base.record->find(field) : std::nullopt)
        noteOccurrence(checker, field, loc, MemberOf{base.record, *index});
}

void noteCursor(Checker& checker) {
    if (checker.index->cursor) return;
    CursorContext& cursor = checker.index->cursor.emplace(CursorContext{checker.dialect});
    for (const auto& [id, macro] : checker.index->macros) cursor.visible.push_back({macro->name, macro->loc, macro});
    for (const Symbol* symbol : checker.scopes.all()) {
        const std::optional<Meaning> meaning = meaningOf(checker, *symbol);
        if (!meaning || checker.scopes.find(symbol->name) != symbol) continue;
        if (symbol->kind != Symbol::Kind::Function) {
            cursor.visible.push_back({symbol->name, symbol->loc, *meaning});
            continue;
        }
        for (const Function* function = checker.functions.get(symbol->name); function;
             function = function->nextOverload)
            cursor.visible.push_back({function->name, function->loc, function});
    }
}

CursorContext* cursorAt(Checker& checker, Name name) {
    std::optional<CursorContext>& cursor = checker.index->cursor;
    return cursor && name.text() == CursorContext::cursorWord ? &*cursor : nullptr;
}

}  // namespace shaderkiln
