#include <shaderkiln/pack.h>

#include <chrono>
#include <cstdio>
#include <fstream>
#include <map>
#include <memory>
#include <shaders/backdrop.hpp>
#include <shaders/tiles.hpp>
#include <stdexcept>
#include <thread>

#include "render.hpp"

namespace {

namespace tiles = shaders::tiles;

/// One type for both programs.
using shaders::types::Material;

constexpr std::array<Material, 4> materials = {{
    {.tint = {1, 1, 1, 1}, .pattern = 0, .brightness = 1},
    {.tint = {1, 1, 1, 1}, .pattern = 1, .brightness = 1},
    {.tint = {1, 0.5F, 1, 1}, .pattern = 2, .brightness = 0.8F},
    {.tint = {0.2F, 0.3F, 0.6F, 1}, .brightness = 0.2F},
}};
constexpr std::array<VkClearColorValue, 3> patternColours = {{{{1, 0.3F, 0, 1}}, {{0, 0.8F, 0.4F, 1}}, {{1, 1, 1, 1}}}};
constexpr tiles::blocks::camera camera{.shift = {-1.75F, -0.5F}, .zoom = 0.5F};
constexpr Attachments attachments{{256, 256}, VK_FORMAT_R8G8B8A8_SRGB, VK_FORMAT_D16_UNORM, VK_SAMPLE_COUNT_4_BIT};

void require(KilnStatus status) {
    if (status != KILN_OK) throw std::runtime_error(kiln_status_text(status));
}

template <typename Result>
using Loaded = std::unique_ptr<const Result, decltype(&kiln_release)>;

class Game {
public:
    explicit Game(std::vector<std::string>& complaints) : gpu_(std::array{backdrop_.get(), tiles_.get()}, &complaints) {
        options_.runtime_array_size = patternColours.size();
        // With one range for all, the set stays bound when the pipeline changes.
        for (const auto& [name, variant] : builtFor_) kiln_vk_cover_push_constants(&options_.push_constants, variant);
    }

    /// A game would also go on with the pipeline that it has if the new one needed more features than it has enabled.
    void load(const KilnPack* pack, const char* name) {
        const KilnVariant* variant = nullptr;
        require(kiln_variant_at(pack, name, 0, &variant));
        const Loaded<KilnVariant> owner(variant, kiln_release);
        const bool fits = variant->layout_hash == builtFor_.at(name)->layout_hash;
        if (fits) programs_[name] = std::make_unique<Program>(gpu_, variant, attachments, &options_);
        std::printf(fits ? "loaded %s\n" : "%s has another layout now; build the game again\n", name);
    }

    Buffer draw() {
        if (sets_.empty()) fillSharedSet();
        const Program& backdrop = *programs_.at("backdrop");
        return render(gpu_, attachments, {}, [&](VkCommandBuffer commands) {
            backdrop.bindSets(commands, sets_);
            backdrop.bind(commands);
            backdrop.push(commands, shaders::backdrop::blocks::backdrop{.material = 3});
            vkCmdDraw(commands, 4, 1, 0, 0);
            programs_.at("tiles")->bind(commands);
            vkCmdDraw(commands, 4, 3, 0, 0);
        });
    }

private:
    VkImageView makePattern(const VkClearColorValue& colour) {
        const Image image = gpu_.makeImage({1, 1}, VK_FORMAT_R8G8B8A8_UNORM, VK_SAMPLE_COUNT_1_BIT,
                                           VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
        gpu_.run([&](VkCommandBuffer commands) {
            changeLayout(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
            vkCmdClearColorImage(commands, image.handle, VK_IMAGE_LAYOUT_GENERAL, &colour, 1, &image.whole);
        });
        return image.view;
    }

    void fillSharedSet() {
        sets_ = programs_.at("backdrop")->allocateSets();
        attach(gpu_, sets_, tiles::bindings::camera,
               gpu_.makeBuffer(std::as_bytes(std::span(&camera, 1)), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT));
        attach(gpu_, sets_, tiles::bindings::materials,
               gpu_.makeBuffer(std::as_bytes(std::span(materials)), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT));
        const VkSampler sampler =
            gpu_.make(vkCreateSampler, vkDestroySampler, {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO});
        VkWriteDescriptorSet write = writeFor(sets_, tiles::bindings::patterns);
        for (const VkClearColorValue& colour : patternColours) {
            const VkDescriptorImageInfo image{sampler, makePattern(colour), VK_IMAGE_LAYOUT_GENERAL};
            write.pImageInfo = &image;
            vkUpdateDescriptorSets(gpu_.device(), 1, &write, 0, nullptr);
            ++write.dstArrayElement;
        }
    }

    const KilnVariantView backdrop_{shaders::backdrop::variants[0]};
    const KilnVariantView tiles_{tiles::variants[0]};
    const std::map<std::string, const KilnVariant*> builtFor_ = {{"backdrop", backdrop_.get()},
                                                                 {"tiles", tiles_.get()}};
    Gpu gpu_;
    KilnVkLayoutOptions options_{};
    std::map<std::string, std::unique_ptr<Program>> programs_;
    std::vector<VkDescriptorSet> sets_;
};

void savePicture(const std::string& path, std::span<const std::byte> pixels) {
    std::ofstream file(path, std::ios::binary);
    file << "P6 " << attachments.size.width << ' ' << attachments.size.height << " 255\n";
    for (size_t at = 0; at < pixels.size(); at += 4) file.write(reinterpret_cast<const char*>(&pixels[at]), 3);
}

void run(const char* path, int pictures, std::vector<std::string>& complaints) {
    KilnPack* pack = nullptr;
    require(kiln_open_file(path, &pack));
    const std::unique_ptr<KilnPack, decltype(&kiln_close)> packOwner(pack, kiln_close);
    Game game(complaints);
    for (int drawn = 0; drawn < pictures; std::this_thread::sleep_for(std::chrono::milliseconds(16))) {
        // The first call lists every program. One that fails is tried again with the next frame.
        const KilnChanges* changes = nullptr;
        if (kiln_take_changes(pack, &changes) != KILN_OK) continue;
        const Loaded<KilnChanges> owner(changes, kiln_release);
        if (changes->count == 0) continue;
        for (const KilnChange& change : std::span(changes->items, changes->count)) {
            if (change.kind != KILN_REMOVED) game.load(pack, change.program);
        }
        const std::string name = "picture" + std::to_string(++drawn) + ".ppm";
        savePicture(name, game.draw().bytes);
        std::printf("drew %s\n", name.c_str());
        std::fflush(stdout);
    }
}

}  // namespace

int main(int argc, char** argv) {
    std::vector<std::string> complaints;
    try {
        if (argc != 3) throw std::runtime_error("usage: bindless PACK NUMBER_OF_PICTURES");
        run(argv[1], std::stoi(argv[2]), complaints);
    } catch (const std::exception& error) {
        complaints.emplace_back(error.what());
    }
    for (const std::string& complaint : complaints) std::fprintf(stderr, "%s\n", complaint.c_str());
    return complaints.empty() ? 0 : 1;
}
