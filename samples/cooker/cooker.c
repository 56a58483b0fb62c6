/* Usage: cooker FOLDER [NAME=VALUE]...
 * Cooks the shaders among the assets as one program, with those macros, into a folder that exists. */

#include <shaderkiln/plugin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "assets.h"
#include "library.h"

static const ShaderkilnPlugin* load_plugin(void* library) {
    const ShaderkilnEntryPoint get_plugin = (ShaderkilnEntryPoint)find_function(library, SHADERKILN_ENTRY_POINT);
    return get_plugin != NULL ? get_plugin(SHADERKILN_INTERFACE_VERSION) : NULL;
}

static ShaderkilnFileStatus read_asset(void* context, const char* path, const void** bytes, size_t* size) {
    (void)context;
    for (const Asset* asset = assets; asset < assets + asset_count; ++asset) {
        if (strcmp(asset->path, path) != 0) continue;
        *bytes = asset->text;
        *size = strlen(asset->text);
        return SHADERKILN_FILE_FOUND;
    }
    return SHADERKILN_FILE_MISSING;
}

static const ShaderkilnResult* cook_assets(const ShaderkilnPlugin* plugin, ShaderkilnStrings defines) {
    const char** sources = malloc(asset_count * sizeof *sources);
    if (sources == NULL) return NULL;
    size_t source_count = 0;
    for (const Asset* asset = assets; asset < assets + asset_count; ++asset) {
        if (plugin->imports(asset->path)) sources[source_count++] = asset->path;
    }

    const char* folder = "engine";
    const char* axis = "FOG=0,1";
    const ShaderkilnRecipe recipe = {.sources = {sources, source_count},
                                     .include_directories = {&folder, 1},
                                     .defines = defines,
                                     .permutations = {&axis, 1},
                                     .optimize = "performance"};
    const ShaderkilnFiles files = {.read = read_asset};

    /* A tool with many programs would keep one session for them all. */
    ShaderkilnSession* session = plugin->open_session(NULL);
    const ShaderkilnResult* result = plugin->cook(session, &recipe, &files);
    plugin->close_session(session);
    free(sources);
    return result;
}

static void describe(const ShaderkilnResult* result) {
    for (size_t index = 0; index < result->diagnostic_count; ++index) {
        fputs(result->diagnostics[index].rendered, stderr);
    }
    for (size_t index = 0; index < result->dependency_count; ++index) {
        const ShaderkilnDependency* dependency = &result->dependencies[index];
        printf("cook again if %s %s\n", dependency->path,
               dependency->status == SHADERKILN_FILE_MISSING ? "appears" : "changes");
    }
    for (size_t index = 0; index < result->variant_count; ++index) {
        const ShaderkilnVariant* variant = &result->variants[index];
        for (size_t stage = 0; stage < variant->module_count; ++stage) {
            const ShaderkilnModule* module = &variant->modules[stage];
            printf("%s=%s %s: %zu bytes, %s\n", variant->defines[0].name, variant->defines[0].value, module->stage,
                   module->code_size, module->hash);
        }
    }
}

static int save(const char* folder, const ShaderkilnOutput* output) {
    char path[FILENAME_MAX];
    const int fits = snprintf(path, sizeof path, "%s/%s", folder, output->name) < (int)sizeof path;
    FILE* file = fits ? fopen(path, "wb") : NULL;
    const int written = file != NULL && fwrite(output->bytes, 1, output->size, file) == output->size;
    if (file != NULL && fclose(file) == 0 && written) return 1;
    fprintf(stderr, "cannot write %s\n", path);
    return 0;
}

int main(int argc, char** argv) {
    if (argc < 2) {
        fputs("usage: cooker FOLDER [NAME=VALUE]...\n", stderr);
        return SHADERKILN_WRONG_CALL;
    }
    void* library = open_library(PLUGIN_PATH);
    const ShaderkilnPlugin* plugin = library != NULL ? load_plugin(library) : NULL;
    if (plugin == NULL) {
        if (library != NULL) fputs("cannot load the plugin: it is of another version\n", stderr);
        return SHADERKILN_WRONG_CALL;
    }
    printf("Shaderkiln %s, stamp %s\n", plugin->version, plugin->stamp);

    const ShaderkilnStrings defines = {(const char* const*)argv + 2, (size_t)argc - 2};
    const ShaderkilnResult* result = cook_assets(plugin, defines);
    if (result == NULL) return SHADERKILN_WRONG_CALL;
    describe(result);
    ShaderkilnStatus status = result->status;
    for (size_t index = 0; index < result->output_count && status == SHADERKILN_DONE; ++index) {
        if (!save(argv[1], &result->outputs[index])) status = SHADERKILN_WRONG_CALL;
    }
    plugin->release(result);
    close_library(library);
    return (int)status;
}
