#include "compiler/lang/tables.hpp"

#include <algorithm>

#include "compiler/lang/spirv_grammar.hpp"

namespace shaderkiln::lang {

/// With the hash here, most of a shader's own names are told from the built-in ones without reading those.
struct WordSlot {
    Run<Word> words;
    uint32_t hash = 0;
};

template <typename T>
struct Tag {};

template <typename T>
std::span<const T> table() {
    return rowsOf(Tag<T>());
}

// Defines `rowsOf` and instantiates `table` for each type of row.
#include "compiler/lang/generated/tables.inc"

/// The generator lays this table out, so that a compile does not begin by filling a `HashTable`.
std::span<const Word> findWords(std::string_view name, uint32_t hash) {
    const std::span<const WordSlot> slots = table<WordSlot>();
    const size_t mask = slots.size() - 1;
    for (size_t slot = hash & mask; !slots[slot].words.empty(); slot = (slot + 1) & mask) {
        const Run<Word> words = slots[slot].words;
        if (slots[slot].hash == hash && words[0].name.view() == name) return {words.begin(), words.end()};
    }
    return {};
}

const Word* findSpelling(WordKind kind, size_t value) {
    const std::span<const Word> words = table<Word>();
    const auto found =
        std::ranges::find_if(words, [&](const Word& word) { return word.kind == kind && word.value == value; });
    return found == words.end() ? nullptr : &*found;
}

const InstructionInfo* findInstruction(spv::Op op) {
    const std::span<const Row<InstructionInfo>> byOpcode = table<Row<InstructionInfo>>();
    const InstructionInfo* found = indexOf(op) < byOpcode.size() ? &*byOpcode[indexOf(op)] : nullptr;
    return found && found->op == op ? found : nullptr;
}

const EnumerantInfo* findEnumerant(spv::OperandKind kind, uint32_t value) {
    const std::span<const EnumerantInfo> all = table<EnumerantInfo>();
    const auto key = [](const EnumerantInfo& info) { return std::pair(info.kind, info.value); };
    const auto found = std::ranges::lower_bound(all, std::pair(kind, value), {}, key);
    return found != all.end() && key(*found) == std::pair(kind, value) ? &*found : nullptr;
}

}  // namespace shaderkiln::lang
