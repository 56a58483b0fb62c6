#pragma once

#include "compiler/sema/core/checker.hpp"
#include "compiler/sema/qualifiers/written.hpp"

namespace shaderkiln {

enum class FunctionForm : uint8_t { Prototype, Definition };

Variable* declareParameter(Checker& checker, WrittenQualifiers written, const Type* type, const WrittenName& name);
Function* declareFunction(Checker& checker, const WrittenQualifiers& written, Function header, FunctionForm form);
/// The caller has opened the scope of the parameters.
void beginBody(Checker& checker, Function& function);
void endBody(Checker& checker, const BlockStmt* body);

}  // namespace shaderkiln
