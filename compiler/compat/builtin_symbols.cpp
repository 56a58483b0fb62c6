#include "compiler/compat/builtin_symbols.hpp"

#include <set>

#include "compiler/ast/type.hpp"

namespace shaderkiln {
namespace {

std::string describeOverload(const lang::Overload& overload) {
    std::string parameters;
    for (const lang::Parameter& parameter : overload.parameters) appendItem(parameters, nameOf(*parameter.shape));
    return formatText("{}({})", nameOf(*overload.result), parameters);
}

}  // namespace

std::string dumpBuiltinSymbols(const Dialect& dialect) {
    std::set<std::string> lines;
    const auto add = [&](const lang::Word& word, const lang::Gate& gate, std::string_view what) {
        const Availability availability = dialect.availability(gate);
        if (availability == Availability::Absent) return;
        lines.insert(formatText("{}: {}{}\n", word.name.view(), what,
                                availability == Availability::Available ? "" : " <extension>"));
    };
    for (const lang::Word& word : lang::table<lang::Word>()) {
        if (word.kind == lang::WordKind::Variable || word.kind == lang::WordKind::BlockMember)
            add(word, *word.gate, "variable");
        if (word.kind != lang::WordKind::Function) continue;
        for (const lang::Overload& overload : word.overloads()) add(word, *overload.gate, describeOverload(overload));
    }
    std::string text = "BuiltinSymbolTable {\n";
    for (const std::string& line : lines) text += line;
    return text + "}\n";
}

}  // namespace shaderkiln
