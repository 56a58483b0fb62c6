#include "compiler/lang/generator/language.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <stdexcept>

#include "compiler/base/format.hpp"
#include "compiler/base/hash.hpp"
#include "compiler/base/text.hpp"
#include "compiler/lang/generator/type_names.hpp"

namespace shaderkiln::generator {
namespace {

/// An error that already names its line.
struct PlacedError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A line that lists words, each of which stands for an enumerator.
struct WordList {
    std::string_view introducer;
    std::string_view kind;
    std::string_view enumeration;
};

constexpr auto wordLists = std::to_array<WordList>({
    {"keyword", "Keyword", "Keyword"},
    {"storage", "Storage", "Storage"},
    {"flag", "Flag", "Flag"},
    {"precision", "Precision", "Precision"},
    {"layout", "Layout", "LayoutKey"},
    {"layoutflag", "LayoutFlag", "Flag"},
    {"packing", "Packing", "Packing"},
    {"order", "Order", "MatrixOrder"},
    {"attribute", "Attribute", "Attribute"},
    {"format", "Format", "spv::ImageFormat"},
    {"type", "Type", ""},
    {"reserved", "Reserved", ""},
});

/// "130, 300 es" gives {130, 300}.
std::pair<int, int> readVersionPair(Tokens& tokens) {
    std::pair<int, int> versions;
    do {
        const int number = tokens.takeNumber();
        (tokens.accept("es") ? versions.second : versions.first) = number;
    } while (tokens.accept(","));
    return versions;
}

std::string readVersions(Tokens& tokens) {
    const std::pair<int, int> since = tokens.accept("since") ? readVersionPair(tokens) : std::pair<int, int>();
    const std::pair<int, int> until = tokens.accept("until") ? readVersionPair(tokens) : std::pair<int, int>();
    Strings apis = tokens.accept("for") ? tokens.takeCapitalized() : Strings{"Glsl", "OpenGl", "Vulkan"};
    const bool underRelaxedRules = std::erase(apis, "Relaxed") != 0;
    return formatText("{{{}, {}, {}, {}, {}, {}}}", since.first, since.second, until.first, until.second,
                      braced(prefixed("Api::", apis)), underRelaxedRules);
}

std::string readTolerated(Tokens& tokens) {
    return tokens.accept("tolerated") ? readVersions(tokens) : "{}";
}

StageSet readStages(Tokens& tokens) {
    StageSet stages;
    while (const std::optional<Stage> stage = stageNamed(tokens.peek())) {
        stages.add(*stage);
        tokens.take();
    }
    return stages;
}

std::string enumeratorOf(const std::string& extension) {
    const std::string name = extension.substr(std::string_view("GL_").size());
    return isDigit(name[0]) ? "Vendor" + name : name;
}

}  // namespace

void Language::readBlock(const std::vector<Line>& lines, Scope& scope) {
    for (const Line& line : lines) {
        try {
            readLine(line, scope);
        } catch (const PlacedError&) {
            throw;
        } catch (const std::exception& error) {
            throw PlacedError(formatText("{}: {}", line.place, error.what()));
        }
    }
}

void Language::readLine(const Line& line, Scope& scope) {
    Tokens tokens(line.text);
    Scope inner = scope;
    const std::string first = tokens.peek();
    if (tokens.accept("let")) {
        readLet(tokens, scope);
    } else if (tokens.accept("extension")) {
        readExtension(tokens, inner);
    } else if (tokens.accept("feature")) {
        inner.features.push_back(tokens.take());
        const std::string description = tokens.takeQuoted();
        features_.push_back({inner.features.back(), description, readVersions(tokens), readTolerated(tokens)});
        readConditions(tokens, inner);
    } else if (first == "since" || first == "with" || first == "tolerated" || first == "in" || first == "needs") {
        readConditions(tokens, inner);
    } else if (tokens.accept("struct") || tokens.accept("block")) {
        readRecord(tokens, inner, first == "block");
    } else if (tokens.accept("var")) {
        readVariable(tokens, scope);
    } else if (tokens.accept("redeclare")) {
        readRedeclaration(tokens, scope);
    } else if (tokens.accept("limit")) {
        readLimit(tokens, scope);
    } else if (tokens.accept("scalar")) {
        readScalar(tokens, scope);
    } else if (tokens.accept("mode")) {
        readMode(tokens, scope);
    } else if (!readWords(tokens, scope)) {
        readFunction(tokens, scope);
    }
    if (!tokens.atEnd()) throw std::runtime_error(formatText("unexpected '{}'", tokens.peek()));
    readBlock(line.children, inner);
}

void Language::readConditions(Tokens& tokens, Scope& scope) {
    if (tokens.peek() == "since") {
        const std::string versions = readVersions(tokens);
        auto unnamed = std::ranges::find_if(features_, [&](const FeatureEntry& feature) {
            return feature.description.empty() && feature.versions == versions;
        });
        if (unnamed == features_.end()) {
            unnamed = features_.insert(unnamed, {formatText("Unnamed{}", features_.size()), "", versions});
        }
        scope.features.push_back(unnamed->name);
    }
    if (tokens.accept("with")) std::ranges::move(tokens.takeCapitalized(), std::back_inserter(scope.features));
    if (tokens.accept("tolerated")) scope.tolerated = readVersions(tokens);
    if (tokens.accept("in")) scope.stages = scope.stages & readStages(tokens);
    if (tokens.accept("needs")) std::ranges::move(tokens.takeCapitalized(), std::back_inserter(scope.needs));
}

void Language::readExtension(Tokens& tokens, Scope& scope) {
    ExtensionEntry extension;
    extension.name = tokens.take();
    extension.versions = readVersions(tokens);
    const std::string tolerated = readTolerated(tokens);
    if (tokens.accept("spirv")) extension.minimumSpirv = std::stoi(tokens.take().substr(2));
    if (tokens.accept("prefers")) extension.prefers = tokens.take();
    if (tokens.accept("implies")) extension.implies = tokens.takeCapitalized();
    if (tokens.accept("enables")) extension.enables = tokens.takeCapitalized();

    // Every extension is also a feature, which gates the lines below it.
    const std::string feature = enumeratorOf(extension.name);
    features_.push_back({feature, extension.name, "{}", tolerated});
    extension.enables.push_back(feature);
    scope.features.push_back(feature);
    addWord(extension.name, "Extension", gateOf({}), std::to_string(extensions_.size()));
    extensions_.push_back(std::move(extension));
    readConditions(tokens, scope);
}

bool Language::readWords(Tokens& tokens, const Scope& scope) {
    const auto list = std::ranges::find(wordLists, tokens.peek(), &WordList::introducer);
    if (list == wordLists.end()) return false;
    tokens.take();
    const std::string scalar = list->kind == "Format" ? tokens.take() : "None";
    while (!tokens.atEnd()) {
        const std::string name = tokens.take();
        std::string value = "0";
        if (list->kind == "Type") {
            value = std::to_string(tables_.rowIndex("Shape", initializerOf(shapeNamed(name))));
        } else if (!list->enumeration.empty()) {
            const std::string enumerator = tokens.accept("=") ? tokens.take() : pascalCase(name);
            value = formatText("uint16_t({}::{})", list->enumeration, enumerator);
        }
        addWord(name, list->kind, gateOf(scope), value, 0, scalar);
    }
    return true;
}

std::string Language::gateOf(const Scope& scope, const Strings& moreFeatures) {
    Strings features = scope.features;
    for (const std::string& feature : moreFeatures) {
        if (std::ranges::find(features, feature) == features.end()) features.push_back(feature);
    }
    return tables_.row("Gate", braced({tables_.run("Feature", prefixed("Feature::", features)),
                                       formatText("StageSet::fromBits({})", scope.stages.bits()), scope.tolerated}));
}

std::string Language::needsOf(const Scope& scope) {
    Strings capabilities;
    Strings extensions;
    for (const std::string& name : scope.needs) {
        if (name.starts_with("SPV_")) {
            extensions.push_back(tables_.text(name));
        } else {
            capabilities.push_back("spv::Capability::" + name);
        }
    }
    return braced({tables_.run("spv::Capability", capabilities), tables_.run("Text", extensions)});
}

void Language::addWord(const std::string& name, std::string_view kind, const std::string& gate,
                       const std::string& value, size_t count, std::string_view scalar) {
    if (!words_.contains(name)) names_.push_back(name);
    words_[name].push_back(formatText("{{{}, WordKind::{}, Scalar::{}, {}, {}, {}}}", tables_.text(name), kind, scalar,
                                      gate, value, count));
}

void Language::emitWords() {
    Strings slots(std::bit_ceil(names_.size() * 2), "{}");
    for (const std::string& name : names_) {
        size_t slot = hashName(name) % slots.size();
        while (slots[slot] != "{}") slot = (slot + 1) % slots.size();
        slots[slot] = formatText("{{{}, {}U}}", tables_.run("Word", words_[name]), hashName(name));
    }
    for (const std::string& slot : slots) tables_.append("WordSlot", slot);
}

void Language::finish() {
    for (const ExtensionEntry& extension : extensions_) {
        Strings implies;
        for (const std::string& name : extension.implies) implies.push_back("Extension::" + enumeratorOf(name));
        tables_.append("ExtensionInfo",
                       braced({tables_.text(extension.name), extension.versions, std::to_string(extension.minimumSpirv),
                               tables_.run("Extension", implies), tables_.text(extension.prefers)}));
        for (const std::string& feature : extension.enables) {
            if (std::ranges::find(features_, feature, &FeatureEntry::name) == features_.end()) {
                throw std::runtime_error(formatText("{} enables the unknown feature {}", extension.name, feature));
            }
        }
    }
    for (const FeatureEntry& feature : features_) {
        Strings enablers;
        for (const ExtensionEntry& extension : extensions_) {
            if (std::ranges::count(extension.enables, feature.name) == 0) continue;
            enablers.push_back("Extension::" + enumeratorOf(extension.name));
        }
        tables_.append("FeatureInfo", braced({tables_.text(feature.description), feature.versions, feature.tolerated,
                                              tables_.run("Extension", enablers)}));
    }
    for (const std::string& scalar : scalars_) tables_.append("ScalarInfo", scalar);
    for (const RecordEntry& record : records_) {
        tables_.append("RecordInfo", braced({tables_.text(record.name), tables_.run("VariableInfo", record.members),
                                             record.gate, record.isBlock ? "true" : "false"}));
    }
    for (const AnonymousBlock& block : anonymousBlocks_) {
        for (const std::string& member : records_[block.record].memberNames) {
            addWord(member, "BlockMember", block.gate, std::to_string(block.variable));
        }
    }
    for (const auto& [name, overloads] : overloads_) {
        addWord(name, "Function", gateOf({}), std::to_string(tables_.size("Overload")), overloads.size());
        for (const std::string& overload : overloads) tables_.append("Overload", overload);
    }
    emitWords();
}

std::string Language::enumsHeader() const {
    std::string text = "#pragma once\n\n#include <array>\n#include <cstddef>\n#include <cstdint>\n\n";
    text += "namespace shaderkiln {\n\n";
    const auto enumerate = [&](std::string_view type, std::string_view count, const auto& items, auto nameOf) {
        text += formatText("enum class {} : uint16_t {{\n", type);
        for (const auto& item : items) text += formatText("    {},\n", nameOf(item));
        text += formatText("}};\ninline constexpr std::size_t {} = {};\n\n", count, items.size());
    };
    enumerate("Extension", "extensionCount", extensions_, [](const auto& entry) { return enumeratorOf(entry.name); });
    enumerate("Feature", "featureCount", features_, [](const auto& entry) { return entry.name; });
    enumerate("ModeGroup", "modeGroupCount", modeGroups_, std::identity());
    enumerate("Limit", "limitCount", limits_, [](const auto& entry) { return pascalCase(entry.first); });

    Strings defaults;
    for (const auto& [name, value] : limits_) defaults.push_back(std::to_string(value));
    return text +
           formatText("inline constexpr std::array<int, limitCount> defaultLimits = {};\n\n}}\n", braced(defaults));
}

}  // namespace shaderkiln::generator
