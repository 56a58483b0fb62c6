// Compilations that share their tokens must give what they give alone.

#include "compiler/preprocess/token_cache.hpp"

#include <random>

#include "compiler/diag/render.hpp"
#include "compiler/preprocess/token_cache_pool.hpp"
#include "tests/compiler/case_file.hpp"

namespace shaderkiln::tests {
namespace {

class SharingFiles final : public FileSystem {
public:
    SharingFiles(const Headers& headers, TokenCachePool* pool) : headers_(headers), pool_(pool) {}

    FileContent read(const std::string& path) override {
        const auto found = headers_.find(path);
        return found == headers_.end() ? FileContent() : FileContent{FileContent::Status::Read, found->second, path};
    }
    TokenCachePool* tokenCaches() override { return pool_; }

private:
    const Headers& headers_;
    TokenCachePool* pool_;
};

/// The preprocessed text, the tree, the messages, and the macros that matter.
std::string allAbout(const Source& source, const CompileOptions& options, const Headers& headers,
                     TokenCachePool* pool) {
    SharingFiles files(headers, pool);
    Compilation printing(options, files);
    std::string all = printing.preprocess(source).value_or("");
    Compilation compiling(options, files);
    compiling.add(source);
    all += compiling.dumpLatestUnit();
    for (const Compilation* compilation : {&printing, &compiling}) {
        for (const Diagnostic& diagnostic : compilation->diagnostics())
            all += renderDiagnostic(diagnostic, compilation->sources());
        for (const std::string_view macro : {"A", "B", "C"}) all += compilation->dependsOnMacro(macro) ? macro : "-";
    }
    return all;
}

TEST(SharedTokens, ChangeNoCase) {
    constexpr std::string_view casesFolder = SOURCE_FOLDER "/tests/compiler/cases";
    TokenCachePool pool;
    for (const std::string_view topic : {"directives", "grammar", "macros", "messages", "preprocessor"}) {
        for (const Case& current : readCases(casesFolder, topic)) {
            SCOPED_TRACE(current.title);
            const Source& source = current.sources.front();
            const std::string alone = allAbout(source, current.options, current.headers, nullptr);
            for (int round = 0; round < 2; ++round)
                EXPECT_EQ(allAbout(source, current.options, current.headers, &pool), alone);
        }
    }
}

/// Mostly sound, with what the lexer or a skipped group has to say something about.
std::string randomHeader(std::mt19937& random, int depth) {
    constexpr auto lines = std::to_array<std::string_view>(
        {"x += A;", "x += SUM(B,\n 2);", "x \\\n+= 1.5e+1;", "/* #endif\n#else */ x++;", "x--; // #if", "#", "#undef C",
         "#ifndef C\n#define C 4\n#endif", "#line 70", "#include <in//ner.h>", "x += __LINE__;",
         "  /**/ # /**/ pragma other", "// goes on \\\nx = 0;", "x\xC2\xA0++;", "#if 0\n#else\n#else\n#endif",
         "#if 0\n#endif stray", "x += SUM(1,\n#ifdef A\n2\n#else\n3\n#endif\n);"});
    constexpr auto conditions = std::to_array<std::string_view>({"#if A", "#ifdef B", "#ifndef C", "#if A > B"});
    std::string text;
    for (size_t count = 1 + random() % 4; count > 0; --count) {
        if (depth == 0 || random() % 2 == 0) {
            text.append(lines[random() % lines.size()]).append(random() % 4 == 0 ? "\r\n" : "\n");
            continue;
        }
        text.append(conditions[random() % conditions.size()]).append("\n").append(randomHeader(random, depth - 1));
        for (const std::string_view branch : {"#elif C\n", "#else\n"}) {
            if (random() % 2 == 0) text.append(branch).append(randomHeader(random, depth - 1));
        }
        text += "#endif\n";
    }
    return text;
}

TEST(SharedTokens, ChangeNoVariantOfRandomHeaders) {
    std::mt19937 random(1);
    TokenCachePool pool;
    for (int round = 0; round < 60; ++round) {
        const Headers headers = {{"body.h", randomHeader(random, 3)}, {"lib/in//ner.h", "x *= 2.0;"}};
        SCOPED_TRACE(headers.at("body.h"));
        for (int variant = 0; variant < 10; ++variant) {
            CompileOptions options{.includeDirectories = {"lib"}};
            options.warnings = random() % 2 == 0 ? WarningPolicy::Suppress : WarningPolicy::Report;
            options.downgradesErrors = random() % 2 == 0;
            for (const char* macro : {"A", "B", "C"}) {
                if (random() % 3 != 0) options.macros.push_back({macro, std::to_string(random() % 2)});
            }
            // The first has no line continuations.
            const std::string version = random() % 4 == 0 ? "330" : "450";
            const Source source{
                "a.frag",
                "#version " + version + "\n#define SUM(a, b) (a + b)\nvoid main() { float x;\n#include \"body.h\"\n}\n",
                Stage::Fragment};
            ASSERT_EQ(allAbout(source, options, headers, &pool), allAbout(source, options, headers, nullptr));
        }
    }
}

TEST(SharedTokens, NeverOutliveAnEditThatKeepsTheSize) {
    TokenCachePool pool;
    const Source source{"a.frag", "#version 450\n#include \"value.h\"\n", Stage::Fragment};
    for (const std::string_view value : {"111", "111", "222", "222", "111"}) {
        const std::string declaration = formatText("float x = {}", value);
        EXPECT_THAT(allAbout(source, {}, {{"value.h", declaration + ";"}}, &pool), testing::HasSubstr(declaration));
    }
}

TEST(SharedTokens, AreKeptFromTheSecondReadingOn) {
    const auto text = std::make_shared<const std::string>("a + b\n#if 1\nc\n");
    const Inclusion inclusion{.path = "a.h", .text = *text};
    TokenCache cache;
    EXPECT_EQ(cache.open(inclusion, text), nullptr);
    const std::shared_ptr<CachedText> cached = cache.open(inclusion, text);
    ASSERT_NE(cached, nullptr);
    EXPECT_EQ(cache.open(inclusion, text), cached);

    const CachedText::Stretch stretch = cache.stretchAt(*cached, 0);
    EXPECT_EQ(stretch.tokens.size(), 7);
    EXPECT_EQ(stretch.end.offset, text->find('c'));
    EXPECT_EQ(cache.stretchAt(*cached, 0).tokens.data(), stretch.tokens.data());
}

}  // namespace
}  // namespace shaderkiln::tests
