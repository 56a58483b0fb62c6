#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "compiler/lang/spirv_grammar.hpp"
#include "compiler/reflect/reflection.hpp"

namespace shaderkiln {

/// An instruction of a module that may be damaged: what is not there throws `Failure`.
struct SpirvInstruction {
    spv::Op op{};
    std::span<const uint32_t> operands;

    uint32_t operator[](size_t index) const;
    std::span<const uint32_t> from(size_t index) const { return operands.subspan(std::min(index, operands.size())); }
    /// The string that starts at that operand.
    std::string text(size_t index) const;
};

/// The words of a `.spv` file of either byte order. Throws `Failure` if it is none.
std::vector<uint32_t> wordsOfSpirvFile(std::string_view bytes);

/// Fills in the capabilities and extensions that `words` declares.
void readRequirements(std::span<const uint32_t> words, StageReflection& reflection);

/// An index of any compiler's module. Every function throws `Failure` where the module is damaged.
class SpirvModule {
public:
    using Id = uint32_t;

    /// `words` must outlive this.
    explicit SpirvModule(std::span<const uint32_t> words);

    std::span<const uint32_t> words() const { return words_; }
    /// Those outside functions, in order.
    const std::vector<SpirvInstruction>& globals() const { return globals_; }

    /// A type, a constant or a global variable.
    const SpirvInstruction& definition(Id id) const;
    /// Empty in a stripped module.
    std::string name(Id id, std::optional<uint32_t> member = {}) const;
    /// Its first operand, or 0 if it has none.
    std::optional<uint32_t> decoration(Id id, spv::Decoration kind, std::optional<uint32_t> member = {}) const;
    /// The first word of a scalar constant, or of a specialization constant's default. Nothing for an expression.
    std::optional<uint32_t> valueOf(Id constant) const;

    /// Every id that the function mentions, or one that it calls.
    std::set<Id> idsReachedFrom(Id function) const;

private:
    /// An id and one of its members, or `whole`.
    using Subject = std::pair<Id, uint32_t>;
    static constexpr uint32_t whole = UINT32_MAX;

    void index(const SpirvInstruction& instruction);

    std::span<const uint32_t> words_;
    std::vector<SpirvInstruction> globals_;
    std::map<Id, SpirvInstruction> definitions_;
    std::map<Id, std::vector<SpirvInstruction>> functions_;
    std::map<Subject, std::string> names_;
    std::map<std::pair<Subject, spv::Decoration>, uint32_t> decorations_;
};

}  // namespace shaderkiln
