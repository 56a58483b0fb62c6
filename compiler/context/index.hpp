#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "compiler/base/names.hpp"
#include "compiler/diag/source_map.hpp"
#include "compiler/lang/dialect.hpp"

namespace shaderkiln {

struct Function;
struct Record;
struct Type;
struct Variable;

struct IndexedMacro {
    struct Word {
        Name name;
        SourceLoc loc;
    };

    Name name;
    SourceLoc loc;
    bool isFunction = false;
    std::span<const Name> parameters;
    std::string_view body;
    /// The identifiers in the body that are not parameters.
    std::span<const Word> words;
};

struct MemberOf {
    const Record* record = nullptr;
    uint32_t index = 0;

    bool operator==(const MemberOf&) const = default;
};

/// What a name stands for.
using Meaning =
    std::variant<const IndexedMacro*, const Variable*, MemberOf, const Function*, const Record*, const lang::Overload*>;

enum class Mention : uint8_t { Use, Declaration };

struct Occurrence {
    Name name;
    SourceLoc loc;
    Meaning meaning;
    Mention mention = Mention::Use;
    /// Of a macro that is used in code, and not within another: all that it becomes.
    std::string expansion;
};

/// What could be written at one place. An editor marks that place by putting the word `cursorWord` there.
struct CursorContext {
    static constexpr std::string_view cursorWord = "shaderkiln_cursor_";

    Dialect dialect;
    /// The shader's own names that are in sight. A function is there once for each overload.
    std::vector<Occurrence> visible;
    const Type* selectedFrom = nullptr;  ///< After a dot.
    bool isInLayout = false;
};

/// What an editor wants to know of a unit, noted while it is compiled. It points into the compilation.
struct Index {
    struct Include {
        TextSpan directive;
        std::string path;
    };

    std::vector<Occurrence> occurrences;
    std::vector<Include> includes;
    /// The text that conditionals have left out.
    std::vector<TextSpan> skipped;
    /// Those that are defined at this point, by the id of the name.
    std::map<uint32_t, const IndexedMacro*> macros;
    std::optional<CursorContext> cursor;
    const Dialect* dialect = nullptr;
};

}  // namespace shaderkiln
