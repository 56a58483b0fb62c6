#pragma once

#include <vector>

#include "compiler/opt/ir/module.hpp"
#include "compiler/opt/settings/trim.hpp"

namespace shaderkiln::opt {

/// An input or an output with a location, or a member of such a block, and what the code does with it.
struct Varying {
    VaryingKey key;
    Id variable;
    Id type;
    bool isOutput = false;
    /// It has to stay in the interface, whatever the other stage does.
    bool isPinned = false;
    bool isRead = false;
    bool isWritten = false;
    /// Equal for two variables whose parts lie at the same locations and components, counted from the first.
    std::vector<uint32_t> layout;
    /// The constant that every store writes, or none.
    Id constant;
    /// The loads, stores and access chains that start at the variable and reach this.
    std::vector<Id> users;

    /// Of an input.
    bool isNeeded() const { return isRead || isPinned; }
};

/// Built-in variables are left out.
std::vector<Varying> findVaryings(const Module& module);

/// Turns the unread outputs and the constant inputs into private variables, which the passes then fold or remove like
/// any other. The module must be as it was read.
void applyTrim(Module& module, const InterfaceTrim& trim);
/// After the passes: takes the inputs that `trim` lists out of the interface. Returns false if one is still read.
bool dropInputs(Module& module, const InterfaceTrim& trim);

}  // namespace shaderkiln::opt
