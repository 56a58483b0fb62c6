#pragma once

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <string_view>

#include "plugin/base/json.hpp"
#include "tests/support/patterns.hpp"
#include "tests/support/shell.hpp"

namespace shaderkiln::tests {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

struct Ran {
    int status = 0;
    std::string out;
    std::string err;
};

std::ostream& operator<<(std::ostream& stream, const Ran& ran);

MATCHER(Succeeds, "") {
    return arg.status == 0;
}

MATCHER_P2(FailsWith, status, text, "") {
    return arg.status == status && (arg.out + arg.err).find(text) != std::string::npos;
}

/// As one word of a shell command.
std::string shellWord(std::string_view text);

using FileBytes = std::map<std::string, std::string>;
using FileTimes = std::map<std::string, int64_t>;

/// A temporary folder in which commands run, with Shaderkiln's programs on the path and a cache of its own.
class Workspace : public testing::Test {
public:
    Workspace();
    ~Workspace() override;

    std::string path(std::string_view name) const;
    bool exists(std::string_view name) const;
    std::string read(std::string_view name) const;
    Json readJson(std::string_view name) const { return Json::parse(read(name)); }
    /// In place, as most editors do.
    void write(std::string_view name, std::string_view bytes) const;
    void replace(std::string_view name, std::string_view before, std::string_view after) const;
    void remove(std::string_view name) const;

    /// Of every file below `folder`, by its path from there. The first leaves out the records of what builds have
    /// written.
    FileBytes contents(std::string_view folder) const;
    FileTimes times(std::string_view folder) const;

    /// Afterwards, the file system's clock has moved on, so that an edit is younger than what the command wrote.
    Ran run(const std::string& command) const;
    /// Runs `shaderkiln build`, which must succeed, and returns its report.
    Json build(const std::string& arguments) const;
    /// Disassembles a module.
    std::string listing(std::string_view module) const;

    /// Returns once a file written now is younger than every earlier one.
    void tick() const;

private:
    std::string root_;
};

/// A vertex and a fragment shader that go together, with `declarations` before `main`.
std::string vertexShader(std::string_view declarations = "", std::string_view value = "1.0");
std::string fragmentShader(std::string_view declarations = "", std::string_view value = "1.0");
std::string computeShader(std::string_view declarations = "", std::string_view body = "");

/// Gives the module a capability that no validator knows.
inline constexpr std::string_view futureCapability =
    "#extension GL_EXT_spirv_intrinsics : require\nspirv_execution_mode(capabilities = [65000], 4459, 32);";

/// Draws one warning.
inline constexpr std::string_view unknownExtension = "#extension GL_none_such : warn";

}  // namespace shaderkiln::tests
