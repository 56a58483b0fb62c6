#pragma once

#include <string>

#include "compiler/ast/shader.hpp"

/// What glslang's tree calls things.
namespace shaderkiln::dump {

/// Of an operator, conversion, constructor or call.
std::string labelOf(const Expr& expr);
std::string valueText(Value value, Scalar scalar);
std::string attributesText(Attributes attributes);
std::string_view jumpLabel(const JumpStmt& jump);
/// The lines above the tree: version, extensions and modes.
std::string headerText(const Shader& shader);

}  // namespace shaderkiln::dump
