#pragma once

#include <string>
#include <vector>

#include "compiler/lang/generator/output.hpp"

namespace shaderkiln::generator {

/// A line of a definition file, with the lines indented below it.
struct Line {
    std::string place;  ///< "file:line"
    std::string text;
    std::vector<Line> children;
};

/// Drops comments, joins continued lines, and unrolls `each`.
std::vector<Line> readLines(const std::string& path, const std::string& text);

/// The tokens of a line, with `a{b,c}` expanded to `ab ac`.
class Tokens {
public:
    explicit Tokens(const std::string& text);

    bool atEnd() const { return next_ == tokens_.size(); }
    const std::string& peek(size_t ahead = 0) const;
    std::string take();
    bool accept(std::string_view token);
    void expect(std::string_view token);
    int takeNumber();
    bool atNumber() const;
    std::string takeQuoted();
    bool atQuoted() const { return peek().starts_with('"'); }
    /// Takes names for as long as they start with a capital letter.
    Strings takeCapitalized();

private:
    Strings tokens_;
    size_t next_ = 0;
};

/// "xfb_buffer" gives "XfbBuffer".
std::string pascalCase(std::string_view name);

}  // namespace shaderkiln::generator
