#include "compiler/lang/generator/grammar.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "compiler/base/format.hpp"
#include "compiler/base/text.hpp"

namespace shaderkiln::generator {

using Json = nlohmann::json;

namespace {

constexpr int neverCore = 255;

/// Of the extensions that offer one thing, the most widely supported sorts first.
int reach(const std::string& extension) {
    return extension.starts_with("SPV_KHR") ? 0 : extension.starts_with("SPV_EXT") ? 1 : 2;
}

std::string withoutOp(const std::string& name) {
    return name.starts_with("Op") ? name.substr(2) : name;
}

std::string familyOf(const std::string& grammarClass) {
    const auto isAmong = [&](const Strings& classes) { return std::ranges::count(classes, grammarClass) != 0; };
    if (isAmong({"Arithmetic", "Bit", "Composite", "Conversion", "Relational_and_Logical"})) return "Computation";
    if (isAmong({"Derivative", "Non-Uniform"})) return "Collective";
    return grammarClass == "Image" ? "Image" : "Other";
}

}  // namespace

struct GrammarReader {
    static Grammar::Entry entry(const Json& json, std::string name, const char* operandsKey) {
        Grammar::Entry entry{.name = std::move(name),
                             .capabilities = json.value("capabilities", Strings()),
                             .extensions = json.value("extensions", Strings())};
        for (const Json& operand : json.value(operandsKey, Json::array())) {
            entry.operands.push_back(operand.at("kind"));
            entry.lastRepeats = operand.value("quantifier", "") == "*";
        }
        const std::string version = json.value("version", entry.extensions.empty() ? "1.0" : "None");
        entry.coreSince = version == "None" ? neverCore : std::stoi(version.substr(2));
        // An extension's instructions change class from one release of the headers to the next, and no module may.
        if (entry.coreSince != neverCore) entry.family = familyOf(json.value("class", ""));
        return entry;
    }
};

void Grammar::Kind::add(uint32_t value, const Entry& entry, const Strings& aliases) {
    values.try_emplace(entry.name, value);
    for (const std::string& alias : aliases) values.try_emplace(alias, value);
    // Older grammars list an alias as an entry of its own, and only one of the two may name the extension.
    const auto [found, isNew] = entries.try_emplace(value, entry);
    if (isNew) return;
    Entry& known = found->second;
    known.extensions.insert(known.extensions.end(), entry.extensions.begin(), entry.extensions.end());
    // A newer extension may offer an instruction too.
    for (const std::string& capability : entry.capabilities) {
        if (!known.capabilities.empty() && std::ranges::count(known.capabilities, capability) == 0)
            known.capabilities.push_back(capability);
    }
    if (known.name.ends_with("NV") && (entry.name.ends_with("KHR") || entry.name.ends_with("EXT")))
        known.name = entry.name;
}

void Grammar::addCore(const std::string& json) {
    const Json grammar = Json::parse(json);
    for (const Json& instruction : grammar.at("instructions")) {
        Strings aliases = instruction.value("aliases", Strings());
        std::ranges::transform(aliases, aliases.begin(), withoutOp);
        kinds_["Op"].add(instruction.at("opcode"),
                         GrammarReader::entry(instruction, withoutOp(instruction.at("opname")), "operands"), aliases);
    }
    for (const Json& kindJson : grammar.at("operand_kinds")) {
        Kind& kind = kinds_[kindJson.at("kind")];
        kind.isBits = kindJson.at("category") == "BitEnum";
        for (const Json& enumerant : kindJson.value("enumerants", Json::array())) {
            const Json& value = enumerant.at("value");
            kind.add(value.is_string() ? static_cast<uint32_t>(std::stoul(value.get<std::string>(), nullptr, 0))
                                       : value.get<uint32_t>(),
                     GrammarReader::entry(enumerant, enumerant.at("enumerant"), "parameters"),
                     enumerant.value("aliases", Strings()));
        }
    }
}

void Grammar::addExtendedSet(const std::string& kind, const std::string& json) {
    const Json grammar = Json::parse(json);
    for (const Json& instruction : grammar.at("instructions")) {
        kinds_[kind].add(instruction.at("opcode"), GrammarReader::entry(instruction, instruction.at("opname"), ""), {});
    }
}

uint32_t Grammar::valueOf(const std::string& kind, const std::string& name) const {
    if (!kinds_.contains(kind) || !kinds_.at(kind).values.contains(name)) {
        throw std::runtime_error(formatText("SPIR-V has no {} named {}", kind, name));
    }
    return kinds_.at(kind).values.at(name);
}

std::string Grammar::header() const {
    std::string text = "#pragma once\n\n#include <cstdint>\n\nnamespace shaderkiln::spv {\n\n";
    Strings kindNames;
    for (const auto& [name, kind] : kinds_) {
        kindNames.push_back(name);
        if (kind.values.empty()) continue;
        // Masks are combined, so they stay plain numbers.
        text += kind.isBits ? formatText("namespace {} {{\nenum : uint32_t {{\n", name)
                            : formatText("enum class {} : uint32_t {{\n", name);
        for (const auto& [enumerant, value] : kind.values) {
            text += formatText("    {}{} = {}U,\n", isDigit(enumerant[0]) ? name : "", enumerant, value);
        }
        text += kind.isBits ? "};\n}\n\n" : "};\n\n";
    }
    return text + formatText("enum class OperandKind : uint8_t {{ {} }};\n\n}}\n", join(kindNames));
}

std::string Grammar::requirement(const Entry& entry, Tables& tables) const {
    Strings capabilities;
    for (const std::string& capability : entry.capabilities) {
        if (capability != "Kernel" && kinds_.at("Capability").values.contains(capability)) {
            capabilities.push_back("spv::Capability::" + capability);
        }
    }
    Strings extensions = entry.extensions;
    std::ranges::stable_sort(extensions, {}, reach);
    for (std::string& extension : extensions) extension = tables.text(extension);
    return braced(
        {tables.run("spv::Capability", capabilities), tables.run("Text", extensions), std::to_string(entry.coreSince)});
}

void Grammar::emit(Tables& tables) const {
    for (const auto& [kindName, kind] : kinds_) {
        for (const auto& [value, entry] : kind.entries) {
            Strings operands;
            for (const std::string& operand : entry.operands) operands.push_back("spv::OperandKind::" + operand);
            const std::string name = tables.text(entry.name);
            const std::string operandRun = tables.run("spv::OperandKind", operands);
            const std::string needs = requirement(entry, tables);
            if (kindName == "Op") {
                const auto has = [&](std::string_view operand) {
                    return std::ranges::count(operands, formatText("spv::OperandKind::{}", operand)) != 0;
                };
                // An opcode that the grammar lacks leads to the next that it has.
                while (tables.size("Row<InstructionInfo>") <= value)
                    tables.append("Row<InstructionInfo>", braced({std::to_string(tables.size("InstructionInfo"))}));
                tables.append("InstructionInfo",
                              formatText("{{spv::Op({}), {}, {}, {}, {}, {}, InstructionFamily::{}, {}}}", value, name,
                                         operandRun, has("IdResultType"), has("IdResult"), entry.lastRepeats,
                                         entry.family, needs));
            } else {
                tables.append("EnumerantInfo", formatText("{{spv::OperandKind::{}, {}, {}U, {}, {}, {}}}", kindName,
                                                          kind.isBits, value, name, operandRun, needs));
            }
        }
    }
}

}  // namespace shaderkiln::generator
