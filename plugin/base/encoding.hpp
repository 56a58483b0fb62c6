#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "plugin/base/blob.hpp"

/// The binary form of cache entries, cache keys and messages to helper programs.
///
/// A structure takes part through a static `fields(self)` that ties its members. Written with a structured binding,
/// that function stops compiling when a member is added, so none can be left out of an entry or a key.
namespace shaderkiln {

static_assert(std::endian::native == std::endian::little, "encoded values and SPIR-V files are little-endian");

template <typename T>
concept HasFields = requires(T& value) { T::fields(value); };

template <typename T>
concept PlainBytes = std::has_unique_object_representations_v<T> && !HasFields<T> && !std::is_pointer_v<T>;

class Encoder {
public:
    void add(const PlainBytes auto& value) { bytes_.append(reinterpret_cast<const char*>(&value), sizeof value); }

    template <HasFields T>
    void add(const T& value) {
        std::apply([&](const auto&... field) { (add(field), ...); }, T::fields(value));
    }

    void add(const std::string& text) {
        add(uint64_t{text.size()});
        bytes_ += text;
    }

    /// Its number among the distinct blobs, and the first time its bytes.
    void add(const Blob& blob) {
        const auto [known, isNew] = blobs_.try_emplace(blob.digest(), blobs_.size());
        add(known->second);
        if (isNew) add(blob.bytes());
    }

    template <typename T>
    void add(const std::vector<T>& items) {
        add(uint64_t{items.size()});
        if constexpr (std::is_same_v<T, uint32_t>) {
            bytes_.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
        } else {
            for (const T& item : items) add(item);
        }
    }

    template <typename T>
    void add(const std::optional<T>& value) {
        add(value.has_value());
        if (value) add(*value);
    }

    std::string take() { return std::move(bytes_); }

private:
    std::string bytes_;
    std::map<Digest, uint64_t> blobs_;
};

class Decoder {
public:
    explicit Decoder(std::string_view bytes) : rest_(bytes) {}

    bool read(PlainBytes auto& value) {
        if (rest_.size() < sizeof value) return false;
        std::memcpy(&value, rest_.data(), sizeof value);
        rest_.remove_prefix(sizeof value);
        return true;
    }

    bool read(bool& value) {
        uint8_t byte = 0;
        if (!read(byte)) return false;
        value = byte != 0;
        return true;
    }

    template <HasFields T>
    bool read(T& value) {
        return std::apply([&](auto&... field) { return (read(field) && ...); }, T::fields(value));
    }

    bool read(std::string& text) {
        uint64_t size = 0;
        if (!read(size) || size > rest_.size()) return false;
        text = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return true;
    }

    bool read(Blob& blob) {
        uint64_t number = 0;
        if (!read(number) || number > blobs_.size()) return false;
        if (number == blobs_.size()) {
            std::string bytes;
            if (!read(bytes)) return false;
            blobs_.emplace_back(std::move(bytes));
        }
        blob = blobs_[number];
        return true;
    }

    template <typename T>
    bool read(std::vector<T>& items) {
        uint64_t count = 0;
        if (!read(count)) return false;
        // Growing item by item keeps a damaged count from claiming memory.
        while (items.size() < count) {
            if (!read(items.emplace_back())) return false;
        }
        return true;
    }

    template <typename T>
    bool read(std::optional<T>& value) {
        bool isThere = false;
        return read(isThere) && (!isThere || read(value.emplace()));
    }

    bool finished() const { return rest_.empty(); }

private:
    std::string_view rest_;
    std::vector<Blob> blobs_;
};

std::string encode(const auto&... values) {
    Encoder encoder;
    (encoder.add(values), ...);
    return encoder.take();
}

/// Nothing unless `bytes` is exactly one `T`.
template <typename T>
std::optional<T> decode(std::string_view bytes) {
    Decoder decoder(bytes);
    T value{};
    if (!decoder.read(value) || !decoder.finished()) return std::nullopt;
    return value;
}

}  // namespace shaderkiln
