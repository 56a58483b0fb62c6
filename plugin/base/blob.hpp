#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "plugin/base/digest.hpp"

namespace shaderkiln {

/// Bytes that never change, with their hash. Copies share both, so a module is held and hashed once, under however many
/// names it is written.
class Blob {
public:
    Blob() : Blob(std::string()) {}
    explicit Blob(std::string bytes)
        : bytes_(std::make_shared<const std::string>(std::move(bytes))), digest_(Digest::of(*bytes_)) {}

    const std::string& bytes() const { return *bytes_; }
    Digest digest() const { return digest_; }
    bool operator==(const Blob& other) const { return digest_ == other.digest_; }

private:
    std::shared_ptr<const std::string> bytes_;
    Digest digest_;
};

}  // namespace shaderkiln
