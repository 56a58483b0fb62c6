#pragma once

#include <vector>

#include "compiler/ast/shader.hpp"

namespace shaderkiln {

struct Symbol {
    enum class Kind : uint8_t {
        Variable,
        BlockMember,  ///< Of a block without an instance name, which is `variable`.
        Type,
        Function,
        BlockName,  ///< Good for nothing but matching interfaces, yet taken.
    };

    Kind kind = Kind::Variable;
    Name name;
    SourceLoc loc;
    Variable* variable = nullptr;
    const Type* type = nullptr;

    int depth = 0;
    Symbol* hidden = nullptr;
};

/// The names that the shader has declared. Each name leads straight to its innermost meaning.
class Scopes {
public:
    explicit Scopes(Arena& arena) : arena_(arena) {}

    void push() { ++depth_; }
    void pop();
    int depth() const { return depth_; }
    bool atGlobalScope() const { return depth_ == 0; }

    Symbol* find(Name name) const { return innermost_.get(name); }
    Symbol* findInThisScope(Name name) const;
    Symbol* add(Symbol symbol);
    const std::vector<Symbol*>& all() const { return declared_; }

    /// `key` is the type of a `precision` statement.
    void setDefaultPrecision(Shape key, Precision precision) { precisions_.push_back({key, precision, depth_}); }
    std::optional<Precision> defaultPrecision(Shape key) const;

private:
    struct DefaultPrecision {
        Shape key;
        Precision precision;
        int depth;
    };

    Arena& arena_;
    NameMap<Symbol*> innermost_;
    std::vector<Symbol*> declared_;
    std::vector<DefaultPrecision> precisions_;
    int depth_ = 0;
};

/// Whether a construct has a scope of its own, or goes on in the one around it.
enum class Scoping : uint8_t { Own, Shared };

class NestedScope {
public:
    explicit NestedScope(Scopes& scopes, Scoping scoping = Scoping::Own)
        : scopes_(scoping == Scoping::Own ? &scopes : nullptr) {
        if (scopes_) scopes_->push();
    }
    NestedScope(const NestedScope&) = delete;
    NestedScope& operator=(const NestedScope&) = delete;
    ~NestedScope() {
        if (scopes_) scopes_->pop();
    }

private:
    Scopes* scopes_;
};

}  // namespace shaderkiln
