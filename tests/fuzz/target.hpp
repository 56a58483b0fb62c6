#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "compiler/base/file_system.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

namespace shaderkiln::fuzz {

inline std::string_view textOf(const uint8_t* data, size_t size) {
    return {reinterpret_cast<const char*>(data), size};
}

/// A fuzzer notices only a crash.
inline void require(bool holds, std::string_view complaint) {
    if (holds) return;
    std::fprintf(stderr, "%s\n", std::string(complaint).c_str());
    std::abort();
}

/// An input is a source, and perhaps a form feed and a header. Every include finds that header.
class SourceAndHeader final : public FileSystem {
public:
    explicit SourceAndHeader(std::string_view input) : input_(input), split_(input.find('\f')) {}

    std::string_view input() const { return input_; }
    std::string source() const { return std::string(input_.substr(0, split_)); }

    bool mentions(std::string_view word) const { return input_.find(word) != std::string_view::npos; }

    FileContent read(const std::string& path) override {
        if (split_ == std::string_view::npos) return {};
        return {FileContent::Status::Read, std::string(input_.substr(split_ + 1)), path};
    }

    void shareTokens(TokenCachePool& pool) { pool_ = &pool; }
    TokenCachePool* tokenCaches() override { return pool_; }

private:
    TokenCachePool* pool_ = nullptr;
    std::string_view input_;
    size_t split_;
};

}  // namespace shaderkiln::fuzz
