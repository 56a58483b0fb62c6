#include "scene.hpp"

#include <array>
#include <cmath>
#include <memory>
#include <numbers>
#include <shaders/lit.hpp>

#include "render.hpp"

namespace {

namespace lit = shaders::lit;

struct Vertex {
    std::array<float, 3> position;
    std::array<float, 3> normal;
};

constexpr std::array<lit::types::Sphere, 5> spheres = {{
    {.centre = {0.0F, 1.0F, 0.0F}, .radius = 1.0F, .colour = {0.80F, 0.13F, 0.03F}, .gloss = 220},
    {.centre = {-2.1F, 0.65F, 0.5F}, .radius = 0.65F, .colour = {0.03F, 0.42F, 0.45F}, .gloss = 90},
    {.centre = {2.2F, 0.75F, -0.4F}, .radius = 0.75F, .colour = {0.80F, 0.78F, 0.72F}, .gloss = 12},
    {.centre = {1.1F, 0.35F, 1.6F}, .radius = 0.35F, .colour = {0.90F, 0.55F, 0.04F}, .gloss = 150},
    {.centre = {-0.9F, 0.25F, 1.9F}, .radius = 0.25F, .colour = {0.10F, 0.14F, 0.70F}, .gloss = 300},
}};

lit::blocks::scene sceneFor(VkExtent2D size) {
    return {.eye = {0.4F, 3.0F, 7.5F},
            .zoom = 4.2F,
            .target = {0.0F, 0.55F, 0.0F},
            .aspect = static_cast<float>(size.width) / static_cast<float>(size.height),
            .sky = {0.025F, 0.035F, 0.06F},
            .lights = {{.position = {-4.0F, 5.5F, 4.0F}, .power = {115, 98, 76}},
                       {.position = {5.0F, 4.0F, -1.0F}, .power = {12, 18, 34}}}};
}

/// One strip that winds from pole to pole.
std::vector<Vertex> unitSphere() {
    constexpr int rings = 32;
    constexpr float step = std::numbers::pi_v<float> / rings;
    std::vector<Vertex> strip;
    for (int ring = 0; ring < rings; ++ring) {
        for (int segment = 0; segment <= 2 * rings; ++segment) {
            for (const int edge : {ring, ring + 1}) {
                const float down = step * static_cast<float>(edge);
                const float around = step * static_cast<float>(segment % (2 * rings));
                const std::array point = {std::sin(down) * std::cos(around), std::cos(down),
                                          std::sin(down) * std::sin(around)};
                strip.push_back({point, point});
            }
        }
    }
    return strip;
}

std::vector<Vertex> floorQuad() {
    std::vector<Vertex> strip;
    for (const float z : {-20.0F, 20.0F}) {
        for (const float x : {-20.0F, 20.0F}) strip.push_back({{x, 0, z}, {0, 1, 0}});
    }
    return strip;
}

struct Shape {
    std::unique_ptr<Program> program;
    std::vector<VkDescriptorSet> sets;
    Buffer vertices;

    void draw(VkCommandBuffer commands, const lit::blocks::draw& constants) const {
        const VkDeviceSize start = 0;
        program->bind(commands);
        program->bindSets(commands, sets);
        program->push(commands, constants);
        vkCmdBindVertexBuffers(commands, 0, 1, &vertices.handle, &start);
        vkCmdDraw(commands, static_cast<uint32_t>(vertices.bytes.size() / sizeof(Vertex)), 1, 0, 0);
    }
};

}  // namespace

Buffer drawScene(Gpu& gpu, VkExtent2D size, bool shadows) {
    const Attachments attachments{size, VK_FORMAT_R8G8B8A8_SRGB, VK_FORMAT_D16_UNORM, VK_SAMPLE_COUNT_4_BIT};
    const lit::blocks::scene scene = sceneFor(size);
    const Buffer sceneBuffer = gpu.makeBuffer(std::as_bytes(std::span(&scene, 1)), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    const Buffer sphereBuffer = gpu.makeBuffer(std::as_bytes(std::span(spheres)), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);

    const auto makeShape = [&](std::string_view name, const std::vector<Vertex>& strip) {
        const shaders::Variant* variant = lit::findVariant({{"SHAPE", name}, {"SHADOWS", shadows ? "1" : "0"}});
        auto program = std::make_unique<Program>(gpu, KilnVariantView(*variant).get(), attachments);
        const std::vector<VkDescriptorSet> sets = program->allocateSets();
        attach(gpu, sets, lit::bindings::scene, sceneBuffer);
        attach(gpu, sets, lit::bindings::spheres, sphereBuffer);
        return Shape{std::move(program), sets,
                     gpu.makeBuffer(std::as_bytes(std::span(strip)), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT)};
    };
    const Shape ground = makeShape("FLOOR", floorQuad());
    const Shape ball = makeShape("SPHERE", unitSphere());

    return render(gpu, attachments, {{scene.sky[0], scene.sky[1], scene.sky[2], 1}}, [&](VkCommandBuffer commands) {
        for (uint32_t index = 0; index < spheres.size(); ++index) ball.draw(commands, {.sphere = index});
        ground.draw(commands, {});
    });
}
