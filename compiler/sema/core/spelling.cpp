#include "compiler/sema/core/spelling.hpp"

namespace shaderkiln {

void MistypedName::considerSymbols(const Checker& checker) {
    for (const Symbol* symbol : checker.scopes.all()) {
        if (!symbol->variable || !symbol->variable->type->isError()) consider(symbol->name.text());
    }
}

void MistypedName::considerWords(const Checker& checker, EnumSet<lang::WordKind> kinds) {
    for (const lang::Word& word : lang::table<lang::Word>()) {
        if (kinds.has(word.kind) && checker.dialect.allows(*word.gate)) consider(word.name.view());
    }
}

void MistypedName::suggest(Diagnostic& diagnostic) const {
    if (best().empty()) return;
    diagnostic.message += formatText("; did you mean '{}'?", best());
    if (diagnostic.loc && !diagnostic.loc.isInMacro())
        diagnostic.fix = {{diagnostic.loc, diagnostic.loc + written().size()}, std::string(best())};
}

}  // namespace shaderkiln
