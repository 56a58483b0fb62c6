#include "tests/compiler/random_shader.hpp"

#include <array>
#include <random>
#include <utility>
#include <vector>

#include "compiler/base/enum_set.hpp"

namespace shaderkiln::tests {
namespace {

enum class Kind : uint8_t { Int, Vector, Array, Struct };
constexpr std::array typeNames = {"int", "ivec4", "int[4]", "S"};

constexpr std::string_view preamble = R"(#version 450
#extension GL_EXT_control_flow_attributes : require
struct S { int n; int a[4]; ivec4 v; };
layout(binding = 0) uniform U { int un; S us; };
layout(binding = 1) buffer B { int hash; int bn; int ba[4]; S bs; };
int gn = 1;
int ga[4] = int[](5, 6, 7, 8);
)";

/// Text is always appended piece by piece, since C++ leaves the order of operands open, and a seed must give one
/// shader.
class Generator {
public:
    explicit Generator(uint32_t seed) : random_(seed) {}

    std::string shader();

private:
    struct Variable {
        std::string name;
        Kind kind;
        bool isWritable = true;
    };

    struct Function {
        Kind result;
        std::vector<std::pair<Kind, bool>> parameters;  ///< With whether each is `inout`.
    };

    size_t below(size_t count) { return random_() % count; }
    bool oneIn(size_t count) { return below(count) == 0; }
    Kind anyKind() { return oneIn(2) ? Kind::Int : static_cast<Kind>(below(typeNames.size())); }
    /// Appends a pattern, in which `$` and a letter stand for random text.
    void put(std::string_view pattern, int depth);
    void putOneOf(std::initializer_list<std::string_view> patterns, int depth) {
        put(patterns.begin()[below(patterns.size())], depth);
    }
    void putPlace(Kind kind, bool writes, int depth);
    bool putCall(Kind kind, int depth);
    void putValue(Kind kind, int depth);
    void putCondition(int depth);
    void putDeclaration(int depth);
    void putJump();
    void putLoop(int depth);
    void putSwitch(int depth);
    void putStatement(int depth);
    void putStatements(int depth);
    void putFunction();

    std::mt19937 random_;
    std::string text_{preamble};
    std::vector<Variable> variables_ = {{"un", Kind::Int, false}, {"us", Kind::Struct, false}, {"bn", Kind::Int},
                                        {"ba", Kind::Array},      {"bs", Kind::Struct},        {"gn", Kind::Int},
                                        {"ga", Kind::Array}};
    std::vector<Function> functions_;
    const Function* function_ = nullptr;
    int names_ = 0;
    bool canBreak_ = false;
    bool canContinue_ = false;
};

void Generator::put(std::string_view pattern, int depth) {
    for (size_t at = 0; at < pattern.size(); ++at) {
        if (pattern[at] != '$') {
            text_ += pattern[at];
            continue;
        }
        switch (pattern[++at]) {
            case 'k': text_ += std::to_string(below(4)); break;
            case 'x': put(oneIn(4) ? "$i & 3" : "$k", depth); break;
            case 'i': putValue(Kind::Int, depth - 1); break;
            case 'v': putValue(Kind::Vector, depth - 1); break;
            case 'a': putValue(Kind::Array, depth - 1); break;
            case 'c': putCondition(depth - 1); break;
            case 'I': putPlace(Kind::Int, true, depth - 1); break;
            case 'V': putPlace(Kind::Vector, true, depth - 1); break;
            case 'j': putJump(); break;
            default: putStatements(depth - 1);
        }
    }
}

void Generator::putPlace(Kind kind, bool writes, int depth) {
    for (;;) {
        // Mostly the latest, so that values flow on.
        const size_t choices = oneIn(3) ? variables_.size() : std::min<size_t>(variables_.size(), 4);
        const Variable variable = variables_[variables_.size() - 1 - below(choices)];
        const bool holdsIt = variable.kind == kind || variable.kind == Kind::Struct || kind == Kind::Int;
        if (!holdsIt || (writes && !variable.isWritable)) continue;
        text_ += variable.name;
        if (variable.kind == kind) return;
        if (variable.kind != Kind::Struct) return put("[$x]", depth);
        if (kind == Kind::Int) return putOneOf({".n", ".a[$x]", ".v[$x]"}, depth);
        return put(kind == Kind::Vector ? ".v" : ".a", depth);
    }
}

bool Generator::putCall(Kind kind, int depth) {
    const size_t index = functions_.empty() ? 0 : below(functions_.size());
    if (functions_.empty() || functions_[index].result != kind) return false;
    text_ += "f" + std::to_string(index) + "(";
    for (const auto& [parameter, isWritten] : functions_[index].parameters) {
        if (text_.back() != '(') text_ += ", ";
        isWritten ? putPlace(parameter, true, depth - 1) : putValue(parameter, depth - 1);
    }
    text_ += ")";
    return true;
}

void Generator::putValue(Kind kind, int depth) {
    if (kind == Kind::Int && oneIn(4)) return put("$k", depth);
    if (depth <= 0 || oneIn(3)) return putPlace(kind, false, depth);
    if (oneIn(2) && putCall(kind, depth)) return;
    switch (kind) {
        case Kind::Int:
            return putOneOf({"($i + $i)", "($i - $i)", "($i + $k - $k)", "($i * $i)", "($i & $i)", "($i | $i)",
                             "($i ^ $i)", "(- $i)", "(~$i)", "($i << $k)", "($i >> $k)", "int(uint($i) >> $k)",
                             "($i / ($k + 1))", "int($c)", "($c ? $i : $i)", "($I++)", "$v[$x]", "$a[$x]"},
                            depth);
        case Kind::Vector:
            return putOneOf({"ivec4($i, $k, $i, $i)", "ivec4($i)", "ivec4($v.zw, $v.xy)", "ivec4($k, $v.xyz)",
                             "$v.wwyx", "($v + $v)", "($v * $i)", "($c ? $v : $v)"},
                            depth);
        case Kind::Array: return putOneOf({"int[]($i, $i, $i, $i)", "int[]($k, $k, $k, $k)", "($c ? $a : $a)"}, depth);
        case Kind::Struct: return put("S($i, $a, $v)", depth);
    }
}

void Generator::putCondition(int depth) {
    if (depth > 0 && oneIn(3)) return putOneOf({"($c && $c)", "($c || $c)", "!$c", "($c ^^ $c)"}, depth);
    putOneOf({"($i < $i)", "($i >= $i)", "($i == $i)", "($i != $k)", "(($i & 1) == 0)", "(uint($i) < $ku)"}, depth);
}

void Generator::putDeclaration(int depth) {
    const Variable variable{"v" + std::to_string(names_++), anyKind()};
    text_ += std::string(typeNames[indexOf(variable.kind)]) + " " + variable.name + " = ";
    putValue(variable.kind, depth);
    text_ += ";\n";
    variables_.push_back(variable);
}

void Generator::putJump() {
    if (canContinue_ && oneIn(3)) return put("continue;", 0);
    if (canBreak_ && oneIn(2)) return put("break;", 0);
    text_ += "return ";
    if (function_) putValue(function_->result, 1);
    text_ += ";";
}

void Generator::putLoop(int depth) {
    const std::string counter = "i" + std::to_string(names_++);
    const auto putWithCounter = [&](std::string_view pattern) {
        for (size_t at = 0; (at = pattern.find('#')) != pattern.npos; pattern.remove_prefix(at + 1)) {
            put(pattern.substr(0, at), depth);
            text_ += counter;
        }
        put(pattern, depth);
    };
    constexpr std::array forms = {"for (int # = 0; # < $k; ++#) {\n$s}",
                                  "[[unroll]] for (int # = 0; # < $k; ++#) {\n$s}",
                                  "[[unroll]] for (int # = $k; # > 0; # >>= 1) {\n$s}",
                                  "for (int # = 0; # < 3 && $c; $I += 1, ++#) {\n$s}",
                                  "int # = 0; [[unroll]] do {\n$s} while (++# < $k);",
                                  "int # = 0; do {\n$s} while (++# < 3 && $c);",
                                  "int # = 0; do {\n$s} while (false);",
                                  "int # = 0; while (true) { if (#++ > 2) break;\n$s}",
                                  "int # = 0; while (#++ < 2) {\n$s$j}"};
    const bool couldBreak = std::exchange(canBreak_, true);
    const bool couldContinue = std::exchange(canContinue_, true);
    variables_.push_back({counter, Kind::Int, false});
    putWithCounter(forms[below(forms.size())]);
    variables_.pop_back();
    canBreak_ = couldBreak;
    canContinue_ = couldContinue;
}

void Generator::putSwitch(int depth) {
    const bool couldBreak = std::exchange(canBreak_, true);
    put("switch ($i & 3) {\n", 2);
    const size_t defaultAt = below(5);
    for (size_t value = 0; value < 3; ++value) {
        text_ += value == defaultAt ? "default: " : "case " + std::to_string(value) + ": ";
        putOneOf({"{\n$s} break;\n", "{\n$s}\n", "{\n$s} $j\n", "break;\n"}, depth);
    }
    text_ += "}";
    canBreak_ = couldBreak;
}

void Generator::putStatement(int depth) {
    const size_t choice = below(depth > 0 ? 12 : 7);
    if (choice < 2) return putDeclaration(2);
    if (choice < 4) {
        const Kind kind = anyKind();
        putPlace(kind, true, 1);
        text_ += " = ";
        putValue(kind, 2);
        text_ += ";";
    } else if (choice < 7) {
        putOneOf({"hash = hash * 31 + $i;", "hash = hash * 31 + $i;", "$I += $i;", "$V.zx = $v.xy;", "if ($c) $j"}, 3);
    } else if (choice < 9) {
        putOneOf({"if ($c) {\n$s}", "if ($c) {\n$s} else {\n$s}", "if ($c) {\n$s$j}", "if ($c) {\n$s$j} else {\n$s$j}"},
                 depth);
    } else {
        choice < 11 ? putLoop(depth) : putSwitch(depth);
    }
    text_ += "\n";
}

/// What a block has computed shows in the hash, unless it leaves early.
void Generator::putStatements(int depth) {
    const size_t outer = variables_.size();
    for (size_t count = 1 + below(3) + static_cast<size_t>(depth); count > 0; --count) putStatement(depth);
    if (oneIn(2)) put("hash = hash * 31 + $i + $i;\n", 1);
    variables_.resize(outer);
}

void Generator::putFunction() {
    Function function{anyKind(), {}};
    const size_t outer = variables_.size();
    text_ += std::string(typeNames[indexOf(function.result)]) + " f" + std::to_string(functions_.size()) + "(";
    for (size_t count = below(4); count > 0; --count) {
        const Variable& parameter = variables_.emplace_back(Variable{"p" + std::to_string(count), anyKind()});
        const bool isWritten = function.parameters.emplace_back(parameter.kind, oneIn(3)).second;
        text_ += (isWritten ? "inout " : "") + std::string(typeNames[indexOf(parameter.kind)]) + " " + parameter.name +
                 (count > 1 ? ", " : "");
    }
    function_ = &function;
    put(") {\n$sreturn ", static_cast<int>(1 + below(3)));
    putValue(function.result, 2);
    text_ += ";\n}\n";
    function_ = nullptr;
    variables_.resize(outer);
    functions_.push_back(function);
}

std::string Generator::shader() {
    for (size_t count = below(5); count > 0; --count) putFunction();
    put("void main() {\n$shash += gn + ga[bn & 3];\n}\n", 3);
    return text_;
}

}  // namespace

std::string randomShader(uint32_t seed) {
    return Generator(seed).shader();
}

}  // namespace shaderkiln::tests
