// Compares the whole tree and the whole module of each shader in snapshots/ with the files beside it.

#include <filesystem>

#include "compiler/compat/spirv_listing.hpp"
#include "plugin/base/system/console.hpp"
#include "plugin/base/system/files.hpp"
#include "tests/compiler/harness.hpp"

namespace shaderkiln::tests {
namespace {

constexpr std::string_view snapshotFolder = SOURCE_FOLDER "/tests/compiler/snapshots";

std::optional<Stage> stageBySuffix(const std::string& name) {
    return stageNamed(name.substr(name.rfind('.') + 1));
}

std::vector<std::string> snapshotShaders() {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(snapshotFolder)) {
        std::string name = entry.path().filename().string();
        if (stageBySuffix(name)) names.push_back(std::move(name));
    }
    std::ranges::sort(names);
    return names;
}

void expectAsStored(const std::string& path, const std::string& text) {
    if (!environmentVariable("UPDATE_SNAPSHOTS").empty()) writeFile(path, text);
    std::string stored = readRequiredFile(path);
    std::erase(stored, '\r');  // Git may check it out with CRLF.
    EXPECT_EQ(stored, text) << path << ": if the change is meant, run this test with UPDATE_SNAPSHOTS=1";
}

class Snapshots : public testing::TestWithParam<std::string> {};

TEST_P(Snapshots, AreAsStored) {
    const std::string path = formatText("{}/{}", snapshotFolder, GetParam());
    const Source source{GetParam(), readRequiredFile(path), stageBySuffix(path)};
    CompileOptions options{.target = Target::forVulkan(2)};
    expectAsStored(path + ".tree", treeOf(source, options));
    expectAsStored(path + ".listing", listSpirv(unoptimizedModuleOf(source, options)));
    options.optimizer.level = Optimization::Performance;
    expectAsStored(path + ".optimized", listSpirv(moduleOf(source, options)));
}

INSTANTIATE_TEST_SUITE_P(Language, Snapshots, testing::ValuesIn(snapshotShaders()),
                         [](const auto& info) { return info.param.substr(0, info.param.find('.')); });

}  // namespace
}  // namespace shaderkiln::tests
