#include "tests/support/random_project.hpp"

#include <array>

namespace shaderkiln::tests {
namespace {

constexpr std::array folders = {"shaders", "near", "far"};
constexpr uint32_t lastFolder = 2;

}  // namespace

RandomProject::RandomProject(const Workspace& workspace, uint32_t seed) : workspace_(workspace), random_(seed) {
    for (uint32_t header = 0; header < headerCount; ++header) writeHeader(header, lastFolder);
    for (uint32_t program = 0; program < programCount; ++program) {
        writeSource(program, false);
        writeSource(program, true);
    }
}

std::string RandomProject::edit() {
    const uint32_t header = below(headerCount);
    const uint32_t folder = below(lastFolder + 1);
    const std::string path = headerPath(header, folder);
    switch (below(5)) {
        case 0: {
            const uint32_t program = below(programCount);
            writeSource(program, below(2) == 0);
            return formatText("rewrote a source of p{}", program);
        }
        case 1:
            if (!workspace_.exists(path)) break;
            workspace_.write(path, workspace_.read(path) + "// A comment.\n");
            return "commented " + path;
        case 2:
        case 3:
            if (folder == lastFolder || !workspace_.exists(path)) break;
            workspace_.remove(path);
            return "removed " + path;
        default: break;
    }
    writeHeader(header, folder);
    return "wrote " + path;
}

std::string RandomProject::headerPath(uint32_t header, uint32_t folder) {
    return formatText("src/{}/h{}.glsl", folders[folder], header);
}

void RandomProject::writeHeader(uint32_t header, uint32_t folder) {
    std::string text = formatText("#ifndef H{0}\n#define H{0}\n", header);
    std::string value = formatText("{}.0", below(5));
    if (header > 0 && below(2) == 0) {
        const uint32_t other = below(header);
        text += formatText("#include \"h{}.glsl\"\n", other);
        value += formatText(" + f{}()", other);
    }
    workspace_.write(headerPath(header, folder),
                     text + formatText("float f{}() {{ return {}; }}\n#endif\n", header, value));
}

void RandomProject::writeSource(uint32_t program, bool fragment) {
    const uint32_t first = below(headerCount);
    const uint32_t second = below(headerCount);
    const std::string includes = formatText(
        "#if defined MODE && MODE == 1\n#include \"h{0}.glsl\"\n#define VALUE f{0}()\n"
        "#else\n#include \"h{1}.glsl\"\n#define VALUE f{1}()\n#endif",
        first, second);
    workspace_.write(formatText("src/shaders/p{}.{}", program, fragment ? "frag" : "vert"),
                     fragment ? fragmentShader(includes, "VALUE") : vertexShader(includes, "VALUE"));
}

}  // namespace shaderkiln::tests
