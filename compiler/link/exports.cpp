#include "compiler/link/rewrites.hpp"

namespace shaderkiln {

void checkExports(Diagnostics& diagnostics, const Shader& unit) {
    for (const Shader::Item& item : unit.items) {
        if (Function* const* function = std::get_if<Function*>(&item)) {
            if ((*function)->name.text() != "main") continue;
            diagnostics.error((*function)->loc, Diag::EntryPoint, "a module that exports its functions has no 'main'");
            continue;
        }
        for (const Declarator& declarator : std::get<const DeclarationStmt*>(item)->declarators) {
            if (!declarator.initializer) continue;
            diagnostics.warning(declarator.equals, Diag::Initializer,
                                "without an entry point, nothing initializes '{}'", declarator.variable->name);
        }
    }
}

}  // namespace shaderkiln
