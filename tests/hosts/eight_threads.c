/* A host that links the plugin and cooks from eight threads in one session, with the cache, the optimizer and spare
 * threads all in use. Each result must equal the one that a lone thread got without the cache. */

#include <pthread.h>
#include <shaderkiln/plugin.h>
#include <stdio.h>
#include <string.h>

enum { thread_count = 8, rounds = 3, recipe_count = 12, wrong_recipe = 5, outcome_size = 64 };

static const ShaderkilnPlugin* plugin;
static ShaderkilnSession* session;
static char expected[recipe_count][outcome_size];

static ShaderkilnFileStatus read_file(void* context, const char* path, const void** bytes, size_t* size) {
    static const char* const files[][2] = {
        {"p.vert",
         "#version 450\nlayout(location = 0) out vec3 v;\nvoid main() { v = vec3(N); gl_Position = v.xyzz; }"},
        {"p.frag",
         "#version 450\n#include \"wave.glsl\"\nlayout(location = 0) in vec3 v;\nlayout(location = 0) out vec4 c;\n"
         "layout(binding = 0) uniform sampler2D t;\nvoid main() { c = texture(t, v.xy) * wave(v.z); }"},
        {"include/wave.glsl", "#if N == 5\n#error wrong\n#endif\nfloat wave(float x) { return sin(x * MODE); }"}};
    (void)context;
    for (size_t index = 0; index < sizeof files / sizeof files[0]; ++index) {
        if (strcmp(files[index][0], path) != 0) continue;
        *bytes = files[index][1];
        *size = strlen(files[index][1]);
        return SHADERKILN_FILE_FOUND;
    }
    return SHADERKILN_FILE_MISSING;
}

static ShaderkilnStatus cook(int number, char* outcome) {
    char text[16];
    snprintf(text, sizeof text, "N=%d", number);
    const char* sources[] = {"p.vert", "p.frag"};
    const char* folder = "include";
    const char* define = text;
    const char* axis = "MODE=1,2,3";
    const ShaderkilnRecipe recipe = {.sources = {sources, 2},
                                     .include_directories = {&folder, 1},
                                     .defines = {&define, 1},
                                     .permutations = {&axis, 1},
                                     .optimize = number % 2 == 0 ? "performance" : "none",
                                     .flags = number % 3 == 0 ? SHADERKILN_DEBUG_INFO : 0};
    const ShaderkilnFiles files = {.read = read_file};
    const ShaderkilnResult* result = plugin->cook(session, &recipe, &files);
    const ShaderkilnStatus status = result->status;
    snprintf(outcome, outcome_size, "%s %zu %zu", result->hash, result->dependency_count, result->diagnostic_count);
    plugin->release(result);
    return status;
}

typedef struct Worker {
    pthread_t thread;
    int first_recipe;
    int matches;
} Worker;

static void* work(void* argument) {
    Worker* worker = argument;
    for (int step = 0; step < rounds * recipe_count; ++step) {
        const int number = (worker->first_recipe + step) % recipe_count;
        char outcome[outcome_size];
        cook(number, outcome);
        worker->matches += strcmp(outcome, expected[number]) == 0;
    }
    return NULL;
}

int main(void) {
    plugin = shaderkiln_get_plugin(SHADERKILN_INTERFACE_VERSION);
    session = plugin->open_session(NULL);
    for (int number = 0; number < recipe_count; ++number) {
        const ShaderkilnStatus status = number == wrong_recipe ? SHADERKILN_WRONG_SHADER : SHADERKILN_DONE;
        if (cook(number, expected[number]) != status) return 1;
    }
    plugin->close_session(session);

    const ShaderkilnSessionOptions options = {.extra_threads = 2, .use_cache = 1};
    session = plugin->open_session(&options);
    Worker workers[thread_count];
    for (int index = 0; index < thread_count; ++index) {
        /* Two threads start on each recipe, and so race for its cache entry. */
        workers[index] = (Worker){.first_recipe = index / 2};
        if (pthread_create(&workers[index].thread, NULL, work, &workers[index]) != 0) return 1;
    }
    int matches = 0;
    for (int index = 0; index < thread_count; ++index) {
        pthread_join(workers[index].thread, NULL);
        matches += workers[index].matches;
    }
    plugin->close_session(session);
    printf("%d of %d results match\n", matches, thread_count * rounds * recipe_count);
    return matches == thread_count * rounds * recipe_count ? 0 : 1;
}
