#pragma once

#include "compiler/sema/core/checker.hpp"

namespace shaderkiln {

/// For an expression whose value is not used. Null if nothing is left of it.
Expr* checkDiscarded(Checker& checker, Expr* expr);
void checkJump(Checker& checker, JumpStmt& jump);
Expr* checkSelector(Checker& checker, Expr* selector);
/// The labels and their order, once the body has been read.
void checkSwitch(Checker& checker, const SwitchStmt& statement);

std::optional<AttributeUse> checkAttribute(Checker& checker, Name name, std::span<Expr* const> arguments,
                                           SourceLoc loc);
enum class AttributeSubject : uint8_t { Selection, Loop, Function };
/// Drops those that do not suit the subject, with a warning.
Attributes attributesFor(Checker& checker, AttributeSubject subject, std::vector<AttributeUse> attributes);

}  // namespace shaderkiln
