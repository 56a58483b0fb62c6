#include <png.h>

#include <cstdio>
#include <list>
#include <shaders/histogram.hpp>
#include <shaders/lit.hpp>
#include <stdexcept>
#include <string_view>

#include "measure.hpp"
#include "scene.hpp"

namespace {

constexpr VkExtent2D size{800, 360};

struct Options {
    const char* path = nullptr;
    bool validate = false;
    bool shadows = true;
};

Options parseOptions(std::span<char*> words) {
    constexpr const char* usage = "usage: renderer [--validate] [--no-shadows] PICTURE.png";
    Options options;
    for (const std::string_view word : words) {
        if (word == "--validate") {
            options.validate = true;
        } else if (word == "--no-shadows") {
            options.shadows = false;
        } else if (word.starts_with('-') || options.path != nullptr) {
            throw std::runtime_error(usage);
        } else {
            options.path = word.data();
        }
    }
    if (options.path == nullptr) throw std::runtime_error(usage);
    return options;
}

void writePng(const char* path, std::span<const std::byte> pixels) {
    png_image image{
        .version = PNG_IMAGE_VERSION, .width = size.width, .height = size.height, .format = PNG_FORMAT_RGBA};
    if (png_image_write_to_file(&image, path, 0, pixels.data(), 0, nullptr) == 0) {
        throw std::runtime_error(std::string("cannot write ") + path + ": " + image.message);
    }
}

void run(const Options& options, std::vector<std::string>& complaints) {
    std::list<KilnVariantView> views;
    std::vector<const KilnVariant*> variants;
    for (const auto& list : {shaders::lit::variants, shaders::histogram::variants}) {
        for (const shaders::Variant& variant : list) variants.push_back(views.emplace_back(variant).get());
    }
    Gpu gpu(variants, options.validate ? &complaints : nullptr);
    const Buffer pixels = drawScene(gpu, size, options.shadows);
    writePng(options.path, pixels.bytes);
    std::printf("Wrote %s, %u by %u pixels.\n", options.path, size.width, size.height);

    const Histogram histogram = measureOnGpu(gpu, pixels);
    if (histogram != measureOnCpu(pixels.bytes)) throw std::runtime_error("the compute pass counted wrongly");
    std::printf("The compute pass and the processor agree on all %zu levels of brightness.\n", histogram.size());
}

}  // namespace

int main(int argc, char** argv) {
    std::vector<std::string> complaints;
    try {
        run(parseOptions({argv + 1, argv + argc}), complaints);
    } catch (const std::exception& error) {
        complaints.emplace_back(error.what());
    }
    for (const std::string& complaint : complaints) std::fprintf(stderr, "%s\n", complaint.c_str());
    return complaints.empty() ? 0 : 1;
}
