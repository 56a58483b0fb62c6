#include "tests/support/workspace.hpp"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <thread>

#include "plugin/system/files.hpp"

namespace shaderkiln::tests {

namespace fs = std::filesystem;

std::ostream& operator<<(std::ostream& stream, const Ran& ran) {
    return stream << "exit status " << ran.status << '\n' << ran.out << ran.err;
}

std::string shellWord(std::string_view text) {
    std::string word = "'";
    for (const char character : text) word += character == '\'' ? "'\\''" : std::string(1, character);
    return word + '\'';
}

Workspace::Workspace() {
    std::string pattern = (fs::temp_directory_path() / "shaderkiln-XXXXXX").string();
    if (mkdtemp(pattern.data()) == nullptr) fail("cannot create '{}'", pattern);
    root_ = fs::canonical(pattern) / "work";
    fs::create_directory(root_);
}

Workspace::~Workspace() {
    std::error_code ignored;
    fs::remove_all(root_.parent_path(), ignored);
}

std::string Workspace::read(std::string_view name) const {
    return readRequiredFile(path(name));
}

void Workspace::write(std::string_view name, std::string_view bytes) const {
    fs::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name, std::ios::binary) << bytes;
}

void Workspace::replace(std::string_view name, std::string_view before, std::string_view after) const {
    std::string text = read(name);
    const size_t at = text.find(before);
    if (at == std::string::npos) fail("'{}' does not contain '{}'", name, before);
    write(name, text.replace(at, before.size(), after));
}

FileTimes Workspace::times(std::string_view folder) const {
    FileTimes files;
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root_ / folder, missing)) {
        if (!entry.is_regular_file()) continue;
        files[entry.path().lexically_relative(root_ / folder).string()] =
            entry.last_write_time().time_since_epoch().count();
    }
    return files;
}

FileBytes Workspace::contents(std::string_view folder) const {
    FileBytes files;
    for (const auto& [name, time] : times(folder)) files[name] = read(std::string(folder) + '/' + name);
    return files;
}

Ran Workspace::run(const std::string& command) const {
    const std::string script = formatText(
        "cd {0} && unset $(env | grep -Eo '^(SHADERKILN_[A-Z_]+|MAKEFLAGS|NINJA_STATUS)') NO_COLOR && "
        "export PATH={1}:\"$PATH\" SHADERKILN_CACHE_DIR={2} no_proxy=127.0.0.1 && "
        "(\n{3}\n) </dev/null >../stdout 2>../stderr",
        shellWord(root_.string()), shellWord(BIN_FOLDER), shellWord(path("cache")), command);
    const int status = std::system(script.c_str());
    tick();
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("../stdout"), read("../stderr")};
}

Json Workspace::build(const std::string& arguments) const {
    remove("../report.json");
    EXPECT_THAT(run("shaderkiln build --report " + shellWord(path("../report.json")) + ' ' + arguments), Succeeds());
    return readJson("../report.json");
}

std::string Workspace::listing(std::string_view module) const {
    const Ran ran = run("spirv-dis --no-indent " + shellWord(module));
    EXPECT_THAT(ran, Succeeds());
    return ran.out;
}

void Workspace::tick() const {
    const auto now = [this] {
        write("../clock", "tick");
        return fs::last_write_time(path("../clock"));
    };
    for (const fs::file_time_type start = now(); now() == start;)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

std::string vertexShader(std::string_view declarations, std::string_view value) {
    return formatText(
        "#version 450\n{}\nlayout(location = 0) out vec3 shade;\n"
        "void main() {{ shade = vec3({}); gl_Position = vec4(0.0); }}\n",
        declarations, value);
}

std::string fragmentShader(std::string_view declarations, std::string_view value) {
    return formatText(
        "#version 450\n{}\nlayout(location = 0) in vec3 shade;\nlayout(location = 0) out vec4 colour;\n"
        "void main() {{ colour = vec4(shade, {}); }}\n",
        declarations, value);
}

std::string computeShader(std::string_view declarations, std::string_view body) {
    return formatText("#version 450\n{}\nlayout(local_size_x = 1) in;\nvoid main() {{ {} }}\n", declarations, body);
}

}  // namespace shaderkiln::tests
