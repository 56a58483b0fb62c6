#pragma once

// For the one source file of a program that lets a library's allocations fail.

#include <cstdio>
#include <cstdlib>
#include <new>
#include <string_view>

inline struct Memory {
    long untilFailure = -1;  ///< Negative for never.
    bool recovers = false;
    bool hasFailed = false;
} memory;

constexpr std::string_view source = R"(#version 450
#include "header"
#extension GL_none_such : warn
layout(location = 0) out vec4 color;
void main() { for (int i = 0; i < COUNT; ++i) { color += fetch(i); } }
)";
constexpr std::string_view header = "uniform sampler2D map; vec4 fetch(int i) { return texture(map, vec2(i)); }";

enum class Outcome : char { Same, Refused, Wrong };

// Under a sanitizer, neither form of `new` goes through the other.
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
    const bool fails = (memory.hasFailed && !memory.recovers) || memory.untilFailure-- == 0;
    memory.hasFailed |= fails;
    return fails ? nullptr : std::malloc(size + 1);
}

void* operator new(size_t size) {
    if (void* block = operator new(size, std::nothrow)) return block;
    throw std::bad_alloc();
}

void operator delete(void* block) noexcept {
    std::free(block);
}

void operator delete(void* block, size_t /*size*/) noexcept {
    std::free(block);
}

class Tally {
public:
    /// Each fails once alone, and once with all that follow it.
    template <typename Use>
    void failEachAllocation(Use use) {
        if (use() != Outcome::Same) ++wrong_;
        for (const bool recovers : {false, true}) {
            for (long turn = 0; turn == 0 || memory.hasFailed; ++turn) {
                memory = {turn, recovers};
                const Outcome outcome = use();
                refused_ += outcome == Outcome::Refused ? 1 : 0;
                wrong_ += outcome == Outcome::Wrong ? 1 : 0;
            }
        }
        memory = {};
    }

    /// Returns the exit status.
    int report() const {
        std::printf("%d refused, %d wrong\n", refused_, wrong_);
        return refused_ > 0 && wrong_ == 0 ? 0 : 1;
    }

private:
    int refused_ = 0;
    int wrong_ = 0;
};
