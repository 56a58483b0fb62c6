#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/base/small_vector.hpp"
#include "compiler/fold/value.hpp"
#include "compiler/lang/spirv_grammar.hpp"
#include "compiler/lang/spirv_instructions.hpp"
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

/// Throws `Failure` for a kernel.
Stage stageOfExecutionModel(uint32_t model);
/// Its number, if the grammar does not have it.
std::string nameOfCapability(uint32_t capability);

/// Fills in the capabilities and extensions that `words` declares.
void readDeclaredNeeds(std::span<const uint32_t> words, StageReflection& reflection);

/// An index of any compiler's module. Every function throws `Failure` where the module is damaged.
///
/// Every module of a build is indexed for its requirements, so the index is a few flat arrays.
class SpirvModule {
public:
    using Id = uint32_t;

    /// `words` must outlive this.
    explicit SpirvModule(std::span<const uint32_t> words);

    std::span<const uint32_t> words() const { return words_; }
    /// Those outside functions, in order.
    const std::vector<SpirvInstruction>& globals() const { return globals_; }
    /// The functions.
    spv::Instructions code() const { return code_; }

    /// The instruction with that result.
    SpirvInstruction definition(Id id) const;
    /// Empty in a stripped module.
    std::string name(Id id, std::optional<uint32_t> member = {}) const;
    /// Its first operand, or 0 if it has none.
    std::optional<uint32_t> decoration(Id id, spv::Decoration kind, std::optional<uint32_t> member = {}) const;
    /// Of an integer constant, with the defaults of specialization constants. Nothing if it cannot be computed.
    std::optional<uint32_t> valueOf(Id constant) const;

    /// For each id, whether the function mentions it, or one that it calls does.
    std::vector<bool> idsReachedFrom(Id function) const;

private:
    /// In place of a member's index.
    static constexpr uint32_t whole = UINT32_MAX;

    static constexpr size_t mostComponents = 4;
    using Components = SmallVector<Value, mostComponents>;

    struct Decorated {
        Id id = 0;
        uint32_t member = whole;
        spv::Decoration kind{};
        uint32_t value = 0;

        auto operator<=>(const Decorated&) const = default;
    };

    void addGlobal(const SpirvInstruction& instruction);
    spv::InstructionWords wordsOf(Id id) const;
    Scalar scalarOf(Id type) const;
    /// Empty for what is no integer or bool, or a vector of them.
    Components componentsOf(Id constant) const;
    Components compute(const SpirvInstruction& operation) const;

    std::span<const uint32_t> words_;
    std::vector<SpirvInstruction> globals_;
    spv::Instructions code_;
    std::vector<uint32_t> offsets_;       ///< Of each id's definition among the words, or 0.
    std::vector<Decorated> decorations_;  ///< Sorted.
    std::map<Id, Components> expressions_;
    mutable std::map<std::pair<Id, uint32_t>, std::string> names_;  ///< Filled on first use.
};

/// A `VkDescriptorType` as reflection spells it, for a variable whose type without arrays that is. Empty for none.
std::string_view descriptorTypeOf(const SpirvModule& module, const SpirvInstruction& type, spv::StorageClass storage);

}  // namespace shaderkiln
