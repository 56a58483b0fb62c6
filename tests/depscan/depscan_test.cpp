#include <gmock/gmock.h>

#include "compiler/base/paths.hpp"
#include "depscan/depfile.hpp"
#include "depscan/permutations.hpp"
#include "depscan/program.hpp"
#include "depscan/shader_name.hpp"

namespace shaderkiln {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Optional;

std::vector<ProgramSource> sourcesNamed(std::initializer_list<const char*> paths) {
    std::vector<ProgramSource> sources;
    for (const char* path : paths) sources.push_back({path, parseShaderName(path).value().stage});
    return sources;
}

std::vector<std::string> groups(std::initializer_list<const char*> paths) {
    std::vector<std::string> lines;
    for (const Program& program : groupByStem(sourcesNamed(paths))) {
        std::string& line = lines.emplace_back(program.name + ':');
        for (const ProgramSource& source : program.sources) line += ' ' + source.path;
    }
    return lines;
}

std::optional<std::string> problemWith(std::initializer_list<const char*> paths) {
    return findImpossibleStages(makeProgram("p", sourcesNamed(paths)));
}

TEST(ShaderName, ComesFromTheSuffixInAnyCase) {
    for (const char* path : {"a.b/lit.frag", "lit.frag.glsl", "lit.FRAG", "lit.Frag.GLSL"}) {
        const ShaderName name = parseShaderName(path).value();
        EXPECT_EQ(name.stem, "lit") << path;
        EXPECT_EQ(name.stage, Stage::Fragment) << path;
    }
    for (const char* path : {"lit.glsl", "frag", "lit.fragment", "lit.frag/x", "lit.frag.spv"}) {
        EXPECT_FALSE(parseShaderName(path)) << path;
    }
}

TEST(Paths, JoinAndSplit) {
    EXPECT_EQ(joinPath("a", "b"), "a/b");
    EXPECT_EQ(joinPath("a/", "b"), "a/b");
    EXPECT_EQ(joinPath("", "b"), "b");
    EXPECT_EQ(joinPath("a", "/b"), "/b");
    EXPECT_EQ(folderOf("/b"), "/");
    EXPECT_EQ(folderOf("b"), "");
}

TEST(Grouping, GoesByFolderAndStemInPipelineOrder) {
    EXPECT_THAT(groups({"a/lit.frag", "b/lit.frag", "a/lit.vert.glsl", "a/lit.extra.frag", "a/lit.frag"}),
                ElementsAre("lit: a/lit.vert.glsl a/lit.frag", "lit.extra: a/lit.extra.frag", "lit: b/lit.frag"));
}

TEST(Grouping, RayGenerationTakesLongerStems) {
    EXPECT_THAT(groups({"rt.shadow.rmiss", "rt.rmiss", "rt.rgen", "rt.glass.rchit", "rt.blur.comp"}),
                ElementsAre("rt: rt.rgen rt.glass.rchit rt.rmiss rt.shadow.rmiss", "rt.blur: rt.blur.comp"));
}

TEST(Grouping, OtherKindsOfPipelineAreProgramsOfTheirOwn) {
    EXPECT_THAT(groups({"cloth.comp", "cloth.vert", "cloth.frag", "cloth.rgen", "cloth.rmiss", "sum.comp"}),
                ElementsAre("cloth: cloth.vert cloth.frag", "cloth.comp: cloth.comp",
                            "cloth.rgen: cloth.rgen cloth.rmiss", "sum: sum.comp"));
}

TEST(Grouping, KnowsWhichStagesShareAPipeline) {
    EXPECT_FALSE(problemWith({"p.vert", "p.tesc", "p.tese", "p.geom", "p.frag"}));
    EXPECT_FALSE(problemWith({"p.task", "p.mesh", "p.frag"}));
    EXPECT_FALSE(problemWith({"p.rgen", "a.rmiss", "b.rmiss"}));
    EXPECT_THAT(problemWith({"p.comp", "p.vert"}), Optional(HasSubstr("'p.vert' and the compute shader 'p.comp'")));
    EXPECT_THAT(problemWith({"p.mesh", "p.vert"}), Optional(HasSubstr("cannot share a pipeline")));
    EXPECT_THAT(problemWith({"a.frag", "b.frag"}), Optional(HasSubstr("two fragment shaders, 'a.frag' and 'b.frag'")));
}

TEST(Permutations, TheLastAxisChangesFastest) {
    const std::vector<Axis> axes = {{"A", {"0", "1"}}, {"B", {"x", "y"}}};
    std::vector<std::string> names;
    for (const Defines& variant : combinationsOf(axes)) names.push_back(describe(variant));
    EXPECT_THAT(names, ElementsAre("A=0 B=x", "A=0 B=y", "A=1 B=x", "A=1 B=y"));
    EXPECT_THAT(combinationsOf({}), ElementsAre(Defines()));
}

TEST(Depfile, EscapesWhatMakeAndNinjaWouldMisread) {
    const std::vector<std::string> paths = {"a b", "c#d", "$e", "f\\g", "h\\ i", "ü"};
    EXPECT_EQ(depfileRule("out", paths), "out: a\\ b c\\#d $$e f\\g h\\\\\\ i ü\n");
    EXPECT_THAT(escapeForDepfile("a\nb: c"), testing::Not(HasSubstr("\n")));
}

}  // namespace
}  // namespace shaderkiln
