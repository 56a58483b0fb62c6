#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace shaderkiln {

/// A byte of one inclusion of one file. The default value is nowhere.
struct SourceLoc {
    uint32_t offset = 0;

    explicit operator bool() const { return offset != 0; }
    SourceLoc operator+(size_t bytes) const { return {offset + static_cast<uint32_t>(bytes)}; }
    auto operator<=>(const SourceLoc&) const = default;
};

/// The tokens that a construct is written with, by where the first and the last of them start.
struct SourceRange {
    SourceLoc first;
    SourceLoc last;
};

/// One inclusion of a file. A header that is included twice has two, so a location implies its include chain.
struct Inclusion {
    /// From `physicalLine` on, `#line` has renumbered, and perhaps renamed, the text.
    struct Renumbering {
        uint32_t physicalLine = 0;
        int line = 0;
        int sourceString = 0;
        std::string name;
    };

    std::string path;
    std::string_view text;
    SourceLoc start;
    SourceLoc includedAt;
    std::vector<Renumbering> renumberings;
    mutable std::vector<uint32_t> lineStarts;  ///< Filled on first use: most compiles never ask for a line.
};

/// A location as people see it, with `#line` applied.
struct Position {
    const Inclusion* inclusion = nullptr;
    std::string_view file;
    bool isNamed = true;  ///< False once `#line` has given a number in place of the name.
    int sourceString = 0;
    int line = 0;
    int column = 0;  ///< In bytes, from 1.
    std::string_view lineText;
};

class SourceMap {
public:
    /// `text` must outlive the map.
    const Inclusion& add(std::string path, std::string_view text, SourceLoc includedAt = {});

    /// Makes the line after the one that holds `directiveEnd` have the number `line`.
    void renumber(SourceLoc directiveEnd, int line, int sourceString, std::string name);

    Position position(SourceLoc loc) const;
    size_t totalBytes() const { return next_.offset; }

private:
    size_t indexAt(SourceLoc loc) const;

    std::deque<Inclusion> inclusions_;
    SourceLoc next_{1};
};

}  // namespace shaderkiln
