#pragma once

#include <string>
#include <vector>

#include "plugin/editor/descriptions.hpp"

/// Help with text that is being typed, and so is not yet GLSL.
namespace shaderkiln::editor {

struct Candidate {
    std::string text;
    Kind kind = Kind::Keyword;
    std::string detail;
    bool isOwn = false;  ///< The shader's, and not the language's.
};

struct Completion {
    /// What is there so far starts here, and ends at the cursor.
    uint32_t start = 0;
    std::vector<Candidate> candidates;
};

/// `file` is one of the unit's, and `text` its content.
Completion complete(const Unit& unit, FileSystem& files, const std::string& file, std::string_view text,
                    uint32_t cursor);

struct CallHelp {
    std::vector<Signature> signatures;
    size_t likeliest = 0;
    size_t argument = 0;
};

/// For the innermost call around the cursor. It has no signatures if there is none.
CallHelp helpWithCall(const Analysis& analysis, const std::string& file, std::string_view text, uint32_t cursor);

/// `text` with spaces for its comments. `endsInComment` tells whether the last is still open.
std::string withoutComments(std::string_view text, bool& endsInComment);
/// Where the letters and digits before `end` start.
size_t startOfWord(std::string_view text, size_t end);

}  // namespace shaderkiln::editor
