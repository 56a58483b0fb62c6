#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace shaderkiln::tests {

using Bytes = std::vector<uint8_t>;

struct Contents {
    Bytes bytes;
    /// Offsets at which the address of a buffer goes, and that buffer's binding.
    std::map<size_t, uint32_t> addresses;
};

struct Resource {
    enum class Kind : uint8_t { StorageBuffer, UniformBuffer, Image, Texture };

    Kind kind = Kind::StorageBuffer;
    Contents contents;
    std::string format;              ///< Of an image or texture, as its layout qualifier spells it.
    std::array<uint32_t, 3> size{};  ///< Width, height, and the layers of an array or else 0.
    bool isFiltered = false;
};

/// One number that the shader must pass to `put`.
struct ExpectedValue {
    std::string text;
    std::string line;
};

/// What the comments of a shader say about running it. docs/testing.md describes them.
struct Script {
    std::map<uint32_t, Resource> resources;  ///< By binding.
    Contents pushConstants;
    std::map<uint32_t, Bytes> specializations;  ///< By constant_id.
    std::array<uint32_t, 3> groups = {1, 1, 1};

    std::vector<ExpectedValue> values;
    std::map<uint32_t, Bytes> finalContents;  ///< What resources must hold afterwards, by binding.
};

/// Throws if a comment is malformed.
Script readScript(const std::string& shader);

}  // namespace shaderkiln::tests
