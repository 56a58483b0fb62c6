#pragma once

#include "compiler/sema/core/checker.hpp"

/// Adds to the index for editors. Call these only if `checker.index` is set, so that a build pays nothing for them.
namespace shaderkiln {

void noteOccurrence(Checker& checker, Name name, SourceLoc loc, Meaning meaning, Mention mention = Mention::Use);

void noteSymbol(Checker& checker, const Symbol& symbol, SourceLoc loc, Mention mention);
/// Of whatever the name means in this scope.
void noteUse(Checker& checker, Name name, SourceLoc loc);

/// The record's name, and its members.
void noteRecord(Checker& checker, const Record& record);
void noteField(Checker& checker, const Type& base, Name field, SourceLoc loc);

/// The cursor is the next token.
void noteCursor(Checker& checker);
/// Null unless `name` is the cursor.
CursorContext* cursorAt(Checker& checker, Name name);

}  // namespace shaderkiln
