#include "plugin/compat/shaderc/enums.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "compiler/lang/language_version.hpp"

namespace shaderkiln::libshaderc {
namespace {

struct Kinds {
    Stage stage;
    shaderc_shader_kind forced;
    shaderc_shader_kind byDefault;
};

constexpr std::array<Kinds, stageCount> kindsByStage = {{
    {Stage::Vertex, shaderc_vertex_shader, shaderc_glsl_default_vertex_shader},
    {Stage::TessControl, shaderc_tess_control_shader, shaderc_glsl_default_tess_control_shader},
    {Stage::TessEvaluation, shaderc_tess_evaluation_shader, shaderc_glsl_default_tess_evaluation_shader},
    {Stage::Geometry, shaderc_geometry_shader, shaderc_glsl_default_geometry_shader},
    {Stage::Task, shaderc_task_shader, shaderc_glsl_default_task_shader},
    {Stage::Mesh, shaderc_mesh_shader, shaderc_glsl_default_mesh_shader},
    {Stage::Fragment, shaderc_fragment_shader, shaderc_glsl_default_fragment_shader},
    {Stage::Compute, shaderc_compute_shader, shaderc_glsl_default_compute_shader},
    {Stage::RayGeneration, shaderc_raygen_shader, shaderc_glsl_default_raygen_shader},
    {Stage::Intersection, shaderc_intersection_shader, shaderc_glsl_default_intersection_shader},
    {Stage::AnyHit, shaderc_anyhit_shader, shaderc_glsl_default_anyhit_shader},
    {Stage::ClosestHit, shaderc_closesthit_shader, shaderc_glsl_default_closesthit_shader},
    {Stage::Miss, shaderc_miss_shader, shaderc_glsl_default_miss_shader},
    {Stage::Callable, shaderc_callable_shader, shaderc_glsl_default_callable_shader},
}};

static_assert(indexOf(Profile::Compatibility) == shaderc_profile_compatibility &&
              indexOf(Profile::Es) == shaderc_profile_es);

}  // namespace

StageChoice stageOf(shaderc_shader_kind kind) {
    for (const Kinds& kinds : kindsByStage) {
        if (kind == kinds.forced || kind == kinds.byDefault) return {kinds.stage, kind == kinds.forced};
    }
    return {};
}

std::optional<ResourceClass> classOf(shaderc_uniform_kind kind) {
    switch (kind) {
        case shaderc_uniform_kind_image: return ResourceClass::Image;
        case shaderc_uniform_kind_sampler: return ResourceClass::Sampler;
        case shaderc_uniform_kind_texture: return ResourceClass::Texture;
        case shaderc_uniform_kind_buffer: return ResourceClass::UniformBuffer;
        case shaderc_uniform_kind_storage_buffer: return ResourceClass::StorageBuffer;
        case shaderc_uniform_kind_unordered_access_view: return ResourceClass::UnorderedAccess;
    }
    return std::nullopt;
}

std::optional<LanguageVersion> forcedVersionOf(int number, shaderc_profile profile) {
    const bool lacksEs = isEsVersion(number) && number != 100 && profile == shaderc_profile_none;
    return lacksEs ? std::nullopt : languageVersionOf(number, static_cast<Profile>(profile));
}

std::optional<Target> targetOf(shaderc_target_env environment, uint32_t version) {
    if (environment == shaderc_target_env_opengl_compat) return std::nullopt;
    const bool isOpenGl = environment == shaderc_target_env_opengl;
    if (!isOpenGl && version == shaderc_env_version_opengl_4_5) return std::nullopt;
    for (uint8_t minor = 0; minor <= Target::newestVulkan.minor; ++minor) {
        if (version == shaderc_env_version_vulkan_1_0 + (uint32_t{minor} << 12U))
            return isOpenGl ? std::nullopt : std::optional(Target::forVulkan(minor));
    }
    // As in libshaderc, where programs pass OpenGL's 460, or a device's version with its patch level.
    return isOpenGl ? Target{Api::OpenGl} : Target::forVulkan(0);
}

}  // namespace shaderkiln::libshaderc

void shaderc_get_spv_version(unsigned int* version, unsigned int* revision) {
    *version = shaderkiln::Target::wordOfSpirv(shaderkiln::Target::newestSpirv);
    *revision = 1;
}

bool shaderc_parse_version_profile(const char* str, int* version, shaderc_profile* profile) {
    using namespace shaderkiln;
    std::string_view text = str ? str : "";
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), *version);
    if (error != std::errc() || (!isEsVersion(*version) && !isDesktopVersion(*version))) return false;
    text = end;
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    const std::optional<Profile> named = profileNamed(text);
    if (!named) return false;
    *profile = static_cast<shaderc_profile>(*named);
    return true;
}
