// What must agree with the definition files: the manual, and Khronos' own grammar.

#include <nlohmann/json.hpp>

#include "compiler/lang/tables.hpp"
#include "plugin/base/system/console.hpp"
#include "plugin/base/system/files.hpp"
#include "tests/compiler/harness.hpp"

namespace shaderkiln::tests {
namespace {

using nlohmann::json;

std::string versionRange(int since, int until) {
    if (since == 0) return "-";
    return until == 0 ? std::to_string(since) : formatText("{}, before {}", since, until);
}

std::string targetsOf(const lang::ExtensionInfo& extension) {
    std::string targets;
    if (extension.versions.apis.has(Api::Vulkan)) appendItem(targets, "Vulkan");
    if (extension.versions.apis.has(Api::OpenGl)) appendItem(targets, "OpenGL");
    if (extension.versions.apis.has(Api::Glsl)) appendItem(targets, "checking");
    if (targets == "Vulkan, OpenGL, checking") targets = "all";
    return extension.minimumSpirv == 0 ? targets : formatText("{} (SPIR-V 1.{})", targets, extension.minimumSpirv);
}

std::string extensionRows() {
    std::map<std::string_view, std::string> rows;
    for (const lang::ExtensionInfo& extension : lang::table<lang::ExtensionInfo>()) {
        const lang::Versions& versions = extension.versions;
        rows[extension.name.view()] = formatText(
            "| `{}` | {} | {} | {} |\n", extension.name.view(), versionRange(versions.desktopSince, versions.coreUntil),
            versionRange(versions.esSince, versions.esUntil), targetsOf(extension));
    }
    std::string text;
    for (const auto& [name, row] : rows) text += row;
    return text;
}

TEST(Manual, ListsTheExtensionsOfTheDefinitionFiles) {
    const std::string path = SOURCE_FOLDER "/docs/extensions.md";
    const std::string page = readRequiredFile(path);
    const std::string expected = page.substr(0, page.find("| `GL_")) + extensionRows();
    if (!environmentVariable("UPDATE_DOCS").empty()) writeFile(path, expected);
    EXPECT_EQ(readRequiredFile(path), expected) << "run this test with UPDATE_DOCS=1";
}

TEST(Manual, ExplainsEveryDiagnostic) {
    const std::string page = readRequiredFile(SOURCE_FOLDER "/docs/diagnostics.md");
    for (uint8_t id = 0; !nameOf(static_cast<Diag>(id)).empty(); ++id) {
        EXPECT_THAT(page, testing::HasSubstr(formatText("| `{}` |", nameOf(static_cast<Diag>(id)))));
    }
}

/// The entry of a list that has that name, or that alias.
const json* findNamed(const json& list, const char* key, const json& name) {
    for (const json& entry : list) {
        const json aliases = entry.value("aliases", json::array());
        if (entry[key] == name || std::count(aliases.begin(), aliases.end(), name) != 0) return &entry;
    }
    return nullptr;
}

json kindsOf(const json& entry, const char* key) {
    json kinds = json::array();
    for (const json& operand : entry.value(key, json::array())) kinds.push_back(operand["kind"]);
    return kinds;
}

void expectSameRequirements(const json& ours, const json& theirs) {
    for (const char* key : {"capabilities", "extensions"}) {
        EXPECT_THAT(ours.value(key, std::vector<std::string>()),
                    testing::IsSubsetOf(theirs.value(key, std::vector<std::string>())));
    }
}

TEST(SpirvAdditions, AgreeWithCurrentHeaders) {
    const std::string path = environmentVariable("SPIRV_GRAMMAR");
    if (path.empty()) GTEST_SKIP() << "SPIRV_GRAMMAR does not name a current spirv.core.grammar.json";
    const json current = json::parse(readRequiredFile(path));
    const json additions =
        json::parse(readRequiredFile(SOURCE_FOLDER "/compiler/lang/definitions/spirv_additions.json"));

    // What is marked as newer than any packaged grammar is left to the validator.
    for (const json& ours : additions["instructions"]) {
        if (ours.contains("newer")) continue;
        SCOPED_TRACE(ours.dump());
        const json* theirs = findNamed(current["instructions"], "opname", ours["opname"]);
        ASSERT_NE(theirs, nullptr);
        EXPECT_EQ(ours["opcode"], (*theirs)["opcode"]);
        EXPECT_EQ(kindsOf(ours, "operands"), kindsOf(*theirs, "operands"));
        expectSameRequirements(ours, *theirs);
    }
    for (const json& kind : additions["operand_kinds"]) {
        const json* currentKind = findNamed(current["operand_kinds"], "kind", kind["kind"]);
        ASSERT_NE(currentKind, nullptr) << kind["kind"];
        for (const json& ours : kind["enumerants"]) {
            if (ours.contains("newer")) continue;
            SCOPED_TRACE(ours.dump());
            const json* theirs = findNamed((*currentKind)["enumerants"], "enumerant", ours["enumerant"]);
            // One that is newer still must at least have a number that is free.
            EXPECT_EQ(theirs, findNamed((*currentKind)["enumerants"], "value", ours["value"]));
            if (theirs) expectSameRequirements(ours, *theirs);
        }
    }
}

}  // namespace
}  // namespace shaderkiln::tests
