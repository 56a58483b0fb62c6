// Turns the definition files and SPIR-V's grammar into constant tables, at build time.

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <span>
#include <sstream>
#include <stdexcept>

#include "compiler/base/text.hpp"
#include "compiler/lang/generator/language.hpp"

namespace shaderkiln::generator {
namespace {

namespace fs = std::filesystem;

std::string readFile(const fs::path& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + path.string());
    std::ostringstream text;
    text << file.rdbuf();
    return text.str();
}

/// An unchanged header keeps its time stamp, so that editing a definition does not rebuild the whole compiler.
void writeIfChanged(const fs::path& path, const std::string& body) {
    const std::string text = "// Generated from compiler/lang/definitions. Do not edit.\n" + body;
    if (fs::exists(path) && readFile(path) == text) return;
    std::ofstream file(path, std::ios::binary);
    if (!(file << text).flush()) throw std::runtime_error("cannot write " + path.string());
}

void generate(const Strings& arguments) {
    if (arguments.size() < 4) throw std::runtime_error("usage: OUTPUT_FOLDER GRAMMAR_FOLDER ADDITIONS DEFINITION...");
    const fs::path output = arguments[0];
    const fs::path headers = arguments[1];

    Grammar grammar;
    grammar.addCore(readFile(arguments[2]));
    grammar.addCore(readFile(headers / "spirv.core.grammar.json"));
    grammar.addExtendedSet("Std450", readFile(headers / "extinst.glsl.std.450.grammar.json"));
    grammar.addExtendedSet("DebugOp", readFile(headers / "extinst.nonsemantic.shader.debuginfo.100.grammar.json"));

    for (const VendorSet& set : vendorSets) {
        std::string file = toLower(set.extension);
        std::ranges::replace(file, '_', '-');
        grammar.addExtendedSet(std::string(set.kind), readFile(headers / ("extinst." + file + ".grammar.json")));
    }

    Tables tables;
    Language language(grammar, tables);
    for (const std::string& path : std::span(arguments).subspan(3)) language.read(readLines(path, readFile(path)));
    language.finish();
    grammar.emit(tables);

    fs::create_directories(output);
    writeIfChanged(output / "spirv.hpp", grammar.header());
    writeIfChanged(output / "enums.hpp", language.enumsHeader());
    writeIfChanged(output / "tables.inc", tables.source());
}

}  // namespace
}  // namespace shaderkiln::generator

int main(int argc, char** argv) {
    try {
        shaderkiln::generator::generate({argv + 1, argv + argc});
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
