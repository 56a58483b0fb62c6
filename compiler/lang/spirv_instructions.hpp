#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "compiler/lang/generated/spirv.hpp"
#include "compiler/lang/spirv_format.hpp"

namespace shaderkiln::spv {

/// One instruction of a module.
struct InstructionWords {
    std::span<const uint32_t> words;

    Op op() const { return static_cast<Op>(words[0] & 0xFFFFU); }
    std::span<const uint32_t> operands() const { return words.subspan(1); }
    /// False in a damaged module, where it states a length of 0 or one that reaches past the end.
    bool isWhole() const { return words[0] >> 16U == words.size(); }
};

/// The instructions after a module's header, for a range-based `for`. It stays within the words whatever they are.
class Instructions {
public:
    struct Iterator {
        std::span<const uint32_t> rest;

        InstructionWords operator*() const { return {rest.first(std::clamp<size_t>(rest[0] >> 16U, 1, rest.size()))}; }
        void operator++() { rest = rest.subspan((**this).words.size()); }
        bool operator==(const Iterator& other) const { return rest.size() == other.rest.size(); }
    };

    explicit Instructions(std::span<const uint32_t> module)
        : words_(module.subspan(std::min(headerWords, module.size()))) {}

    /// Those from one of them on.
    Instructions from(InstructionWords first) const {
        Instructions rest = *this;
        rest.words_ = words_.subspan(static_cast<size_t>(first.words.data() - words_.data()));
        return rest;
    }

    Iterator begin() const { return {words_}; }
    static Iterator end() { return {}; }

private:
    std::span<const uint32_t> words_;
};

/// The first word of an instruction that has `wordCount` words in all.
constexpr uint32_t firstWord(Op op, size_t wordCount) {
    return static_cast<uint32_t>(wordCount << 16U) | static_cast<uint16_t>(op);
}

}  // namespace shaderkiln::spv
