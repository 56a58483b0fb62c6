#include "tests/compiler/case_file.hpp"

#include <filesystem>
#include <sstream>

#include "compiler/opt/optimizer.hpp"
#include "plugin/base/system/files.hpp"

namespace shaderkiln::tests {
namespace {

void applyOption(CompileOptions& options, const std::string& word) {
    if (word.starts_with("vulkan1.")) {
        options.target = Target::forVulkan(static_cast<uint8_t>(word.back() - '0'));
    } else if (word == "opengl" || word == "glsl") {
        options.target = {word == "glsl" ? Api::Glsl : Api::OpenGl};
    } else if (word == "-g") {
        options.debugInfo = {.lines = true, .nonSemantic = true, .nonSemanticSource = true};
    } else if (word == "-O" || word == "-Os") {
        options.optimizer.level = word == "-O" ? Optimization::Performance : Optimization::Size;
    } else if (word == "-g0") {
        options.debugInfo.stripNames = true;
    } else if (word == "preserve-bindings") {
        options.optimizer.preserveBindings = true;
    } else if (word == "auto-map") {
        options.autoMapBindings = options.autoMapLocations = true;
    } else if (word == "pedantic" || word == "drop-in") {
        options.lapses = word == "pedantic" ? LapsePolicy::Refuse : LapsePolicy::Ignore;
    } else if (word == "-Werror") {
        options.warnings = WarningPolicy::AsErrors;
    } else if (word == "lints") {
        options.lints = true;
    } else if (word == "strict-includes") {
        options.includeWithoutExtension = false;
    } else if (word == "relaxed") {
        options.relaxedRules.enabled = true;
    } else if (word == "invert-y") {
        options.invertY = true;
    } else if (word == "nan-clamp") {
        options.nanClamp = true;
    } else if (word == "inductive-loops") {
        EXPECT_EQ(options.limits.parse("nonInductiveForLoops 0 whileLoops 0"), std::nullopt);
    } else if (const size_t equals = word.find('='); equals != std::string::npos) {
        EXPECT_EQ(options.limits.parse(word.substr(0, equals) + ' ' + word.substr(equals + 1)), std::nullopt);
    } else {
        ADD_FAILURE() << "unknown option " << word;
    }
}

/// Reads "FILE OPTION...", and returns the file's name and where its text goes.
std::pair<std::string, std::string*> openFile(Case& current, const std::string& heading) {
    std::istringstream words(heading);
    std::string name;
    words >> name;
    for (std::string word; words >> word;) applyOption(current.options, word);
    const std::optional<Stage> stage = stageNamed(name.substr(name.rfind('.') + 1));
    return {name, stage ? &current.sources.emplace_back(Source{name, "", stage}).text : &current.headers[name]};
}

void readExpectations(Case& current, const std::string& line, const std::string& place) {
    if (line.starts_with("// has: ")) current.present.push_back(line.substr(8));
    if (line.starts_with("// lacks: ")) current.absent.push_back(line.substr(10));
    if (line.starts_with("// in order: ")) current.ordered.push_back(line.substr(13));
    if (line.starts_with("// count: "))
        current.counted.emplace_back(std::stoi(line.substr(10)), line.substr(line.find(' ', 10) + 1));
    if (line.starts_with("// needs: ")) current.passes.push_back(passNamed(line.substr(10)).value());
    if (line.ends_with("// needed")) current.neededLines.push_back(line);
    std::istringstream comment(line.substr(std::min(line.rfind("//"), line.size())));
    for (std::string word; comment >> word;) {
        if (word.starts_with("error(") || word.starts_with("warning(")) current.findings.push_back(place + word);
    }
}

}  // namespace

std::vector<std::string> topicsIn(std::string_view folder) {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().extension() == ".txt") names.push_back(entry.path().stem().string());
    }
    std::ranges::sort(names);
    return names;
}

std::vector<Case> readCases(std::string_view folder, std::string_view topic) {
    std::vector<Case> cases;
    std::pair<std::string, std::string*> file;
    int number = 0;
    std::istringstream lines(readRequiredFile(formatText("{}/{}.txt", folder, topic)));
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("=== ")) {
            cases.push_back({.title = line.substr(4)});
        } else if (line.starts_with("--- ")) {
            file = openFile(cases.back(), line.substr(4));
            number = 0;
        } else {
            *file.second += line + '\n';
            ++number;
            // The file ends on the line after its last.
            const int marked = line.starts_with("// at the end: ") ? number + 1 : number;
            readExpectations(cases.back(), line, formatText("{}:{}: ", file.first, marked));
        }
    }
    return cases;
}

}  // namespace shaderkiln::tests
