#pragma once

#include <string>

#include "compiler/analysis/block_layout.hpp"
#include "compiler/ast/shader.hpp"

/// Types and qualifiers as glslang's tree spells them.
namespace shaderkiln::dump {

/// glslang keeps qualifiers in the type of every node. These are the ones that it would show.
struct Shown {
    Qualifiers qualifiers;
    std::string_view storage = "temp";
    std::string_view builtin;
    bool isSpecialized = false;
    bool inNamedBlock = false;
};

class TypeText {
public:
    explicit TypeText(const Shader& shader) : shader_(shader) {}

    Shown shownFor(const Variable& variable) const;
    Shown shownFor(const Expr& expr);
    std::string describe(const Type& type, const Shown& shown);

private:
    Shown shownFor(const Record& record, uint32_t index, const Shown& outer);
    std::string describeMembers(const Record& record, const Shown& outer);

    const Shader& shader_;
    BlockLayout layouts_;
};

/// "name(f1;vi3;"
std::string mangledName(const Function& function);

}  // namespace shaderkiln::dump
