#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/preprocess/token.hpp"

namespace shaderkiln::fuzz {

/// A token that owns its text. A whole directive, with its line end, is one of the kind `Directive`.
struct Piece {
    TokenKind kind = TokenKind::Invalid;
    std::string text;
};

using Pieces = std::vector<Piece>;

/// The pieces from `begin` up to, but without, `end`.
struct Stretch {
    size_t begin = 0;
    size_t end = 0;
};

/// Comments are dropped.
Pieces split(std::string_view text);
std::string join(const Pieces& pieces, Stretch stretch);

/// These two judge by brackets and punctuation alone, so they also work on what does not parse.
/// Directives, declarations and statements, with the nested ones.
std::vector<Stretch> statementsIn(const Pieces& pieces);
/// Names, numbers and parentheses where a value is likely, each with the calls, indices and members that follow it.
std::vector<Stretch> operandsIn(const Pieces& pieces);

}  // namespace shaderkiln::fuzz
