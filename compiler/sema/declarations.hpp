#pragma once

#include "compiler/sema/checker.hpp"
#include "compiler/sema/written.hpp"

namespace shaderkiln {

// qualifiers.cpp
void addQualifier(Checker& checker, WrittenQualifiers& written, const lang::Word& word, SourceLoc loc);
void beginLayout(Checker& checker, WrittenQualifiers& written, SourceLoc loc);
/// `value` is null for a bare name.
void addLayout(Checker& checker, WrittenQualifiers& written, Name name, const Expr* value, SourceLoc loc);
/// Settles `const`, `attribute` and `varying` for a global variable or block.
Qualifiers globalQualifiers(Checker& checker, const WrittenQualifiers& written);

// defaults.cpp
/// What declarations of that storage inherit.
Qualifiers& defaultsFor(Checker& checker, Storage storage);
/// Qualifiers and a semicolon.
void declareDefaults(Checker& checker, const WrittenQualifiers& written);
/// Applies the modes on the declaration of `variable`, or on none.
void applyModes(Checker& checker, const WrittenQualifiers& written, Name variable);

// types.cpp
ArraySize checkArraySize(Checker& checker, Expr* size);
/// Gives the result unsized dimensions of its own, even where they come from `type`.
const Type* withDimensions(Checker& checker, const Type* type, std::span<const ArraySize> dimensions, SourceLoc loc);
const Type* declareStruct(Checker& checker, Name name, SourceLoc loc, std::span<const WrittenMember> members);
/// Checks what members of structures and blocks have in common. `Member::qualifiers` are as written.
std::span<Member> checkMembers(Checker& checker, std::span<const WrittenMember> written, bool inBlock);
void completeRecord(Checker& checker, Record& record);

// symbols.cpp
enum class NameUse : uint8_t { Variable, StructMember, Other };
void checkReservedName(Checker& checker, Name name, SourceLoc loc, NameUse use = NameUse::Variable);
/// Adds it to the current scope, or reports that the name is taken there.
bool declareSymbol(Checker& checker, const Symbol& symbol);

// variables.cpp
Declarator declareVariable(Checker& checker, const WrittenQualifiers& written, const Type* type,
                           const WrittenName& name, const WrittenInitializer* initializer, SourceLoc equals);
/// A declaration as an expression, for the condition of a loop.
Expr* initializationOf(Checker& checker, const Declarator& declarator);
/// A type with no name after it.
void declareNothing(Checker& checker, const WrittenQualifiers& written, const Type& type, SourceLoc loc);

// initializers.cpp
/// Converts an initializer to `type`, whose unsized dimensions it fills in.
Expr* checkInitializer(Checker& checker, const Type& type, const WrittenInitializer& initializer);

// blocks.cpp
/// Makes a buffer reference's name a type, ahead of its members.
Record* announceReference(Checker& checker, const WrittenQualifiers& written, Name name, SourceLoc loc);
void declareBlock(Checker& checker, const WrittenQualifiers& written, Name name, SourceLoc loc,
                  std::span<const WrittenMember> members, const WrittenName& instance);

// redeclarations.cpp
/// `invariant name;`
void qualifyExisting(Checker& checker, WrittenQualifiers written, Name name, SourceLoc loc);
/// Gives an unsized array a size, by declaring it again.
void resizeArray(Checker& checker, const Type& existing, const Type& declared, Name name, SourceLoc loc);
bool isBuiltinBlockName(Name name);
void redeclareBuiltin(Checker& checker, const WrittenQualifiers& written, const Variable& declared);
void redeclareBuiltinBlock(Checker& checker, Variable declared);

// functions.cpp
Variable* declareParameter(Checker& checker, WrittenQualifiers written, const Type* type, const WrittenName& name);
Function* declareFunction(Checker& checker, const WrittenQualifiers& written, Function header, bool isDefinition);
/// The caller has opened the scope of the parameters.
void beginBody(Checker& checker, Function& function);
void endBody(Checker& checker, const BlockStmt* body);

// intrinsics.cpp
Intrinsic* checkIntrinsic(Checker& checker, Keyword kind, std::span<const WrittenIntrinsicArgument> arguments,
                          SourceLoc loc);
void addIntrinsic(Checker& checker, WrittenQualifiers& written, Intrinsic* intrinsic, SourceLoc loc);

// unit.cpp
/// What can only be judged once the whole unit has been read.
void finishUnit(Checker& checker);

}  // namespace shaderkiln
