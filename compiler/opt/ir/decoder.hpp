#pragma once

#include <array>
#include <span>

#include "compiler/lang/spirv_grammar.hpp"
#include "compiler/opt/ir/instruction.hpp"

namespace shaderkiln::opt {

/// Tells the ids among an instruction's words from its literals: by SPIR-V's grammar, or by the `spelledOutMarker`
/// before an instruction that the shader has spelled out.
class Decoder {
public:
    struct Decoded {
        /// Its operands last until the next is decoded.
        Instruction instruction;
        Id result;
    };

    explicit Decoder(std::span<const uint32_t> module);

    uint32_t bound() const { return bound_; }
    bool atEnd() const { return rest_.empty(); }
    Decoded next();

private:
    using Words = std::span<const uint32_t>;

    /// What is needed of the grammar for each instruction, which is too slow to look up every time.
    struct Syntax {
        const lang::InstructionInfo* info = nullptr;
        std::span<const spv::OperandKind> kinds;  ///< After the type and the result.
        uint16_t leadingIds = 0;                  ///< Among those. Most instructions have nothing else.
        Effect effect = Effect::Writes;
    };

    const Syntax& syntaxOf(Op op);
    Words takeInstruction();
    Id takeId(Words& words) const;
    void addOperand(spv::OperandKind kind, Words& words);
    void addEnumerant(spv::OperandKind kind, Words& words);
    void addOperands(const Syntax& syntax, Words words);
    void addAnnotationOperands(Words words, size_t literals, bool restAreIds);
    Decoded decode(Words words);
    bool isOrdinaryType(Words marker, Words words);
    Decoded decodeSpelledOut(Words marker, Words words);

    Words rest_;
    uint32_t bound_ = 0;
    Operands operands_;
    std::array<Syntax, 512> syntaxes_{};  ///< By the opcode's low bits.
};

}  // namespace shaderkiln::opt
