// `generator` reads the definition files and SPIR-V's grammar, and writes the tables of `lang` as C++. It runs on the
// machine that builds, so its output must not depend on that machine. docs/definition-files.md describes its input.

#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/lang/generator/grammar.hpp"
#include "compiler/lang/generator/lines.hpp"
#include "compiler/lang/scalar.hpp"
#include "compiler/lang/stage.hpp"

namespace shaderkiln::generator {

/// One value of a `let` variable, with the features that it adds to an overload's gate.
struct Choice {
    std::string value;
    Strings features;
};

/// What the enclosing lines of a definition file say about an item.
struct Scope {
    Strings features;
    std::string tolerated = "{}";
    StageSet stages = allStages;
    Strings needs;  ///< SPIR-V's capabilities and extensions.
    std::map<std::string, std::vector<Choice>> variables;
    std::string record;  ///< Whose members are being listed.
};

/// Reads definition files, whose format docs/definition-files.md describes, into the rows of `tables.hpp`.
class Language {
public:
    Language(const Grammar& grammar, Tables& tables) : grammar_(grammar), tables_(tables) {}

    void read(const std::vector<Line>& lines) { readBlock(lines, outermost_); }
    /// Adds the tables that refer to things defined anywhere.
    void finish();
    std::string enumsHeader() const;

private:
    struct ExtensionEntry {
        std::string name;
        std::string versions;
        int minimumSpirv = 0;
        std::string prefers;
        Strings implies;
        Strings enables;
    };

    struct FeatureEntry {
        std::string name;
        std::string description;
        std::string versions;
        std::string tolerated = "{}";
    };

    struct RecordEntry {
        std::string name;
        bool isBlock = false;
        std::string gate;
        Strings memberNames;
        Strings members;
    };

    /// A block without an instance name. Its members become words once every file has added its own.
    struct AnonymousBlock {
        size_t record = 0;
        size_t variable = 0;
        std::string gate;
    };

    // language.cpp
    void readBlock(const std::vector<Line>& lines, Scope& scope);
    void readLine(const Line& line, Scope& scope);
    void readConditions(Tokens& tokens, Scope& scope);
    void readExtension(Tokens& tokens, Scope& scope);
    bool readWords(Tokens& tokens, const Scope& scope);
    std::string gateOf(const Scope& scope, const Strings& moreFeatures = {});
    std::string needsOf(const Scope& scope);
    void addWord(const std::string& name, std::string_view kind, const std::string& gate, const std::string& value,
                 size_t count = 0, std::string_view scalar = "None");
    void emitWords();

    // variables.cpp
    void readVariable(Tokens& tokens, const Scope& scope);
    void readRedeclaration(Tokens& tokens, Scope scope);
    void readRecord(Tokens& tokens, Scope& scope, bool isBlock);
    void readLimit(Tokens& tokens, const Scope& scope);
    void readMode(Tokens& tokens, const Scope& scope);
    void readScalar(Tokens& tokens, const Scope& scope);

    // functions.cpp
    static void readLet(Tokens& tokens, Scope& scope);
    void readFunction(Tokens& tokens, const Scope& scope);

    const Grammar& grammar_;
    Tables& tables_;
    Scope outermost_;
    std::vector<ExtensionEntry> extensions_;
    std::vector<FeatureEntry> features_;
    std::vector<RecordEntry> records_;
    std::vector<AnonymousBlock> anonymousBlocks_;
    std::vector<std::pair<std::string, int>> limits_;
    Strings modeGroups_;
    Strings scalars_ = Strings(scalarCount, "{}");
    Strings names_;  ///< In order of first definition, so that a meaning's usual spelling is found first.
    std::map<std::string, Strings> words_;
    std::map<std::string, Strings> overloads_;
};

}  // namespace shaderkiln::generator
