#pragma once

#include "compiler/lang/generated/spirv.hpp"
#include "compiler/lang/table_refs.hpp"

/// SPIR-V's grammar, as generated from SPIRV-Headers and `definitions/spirv_additions.json`.
namespace shaderkiln::lang {

/// What a module must declare to use something.
struct Requirement {
    static constexpr uint8_t neverCore = 255;

    Run<spv::Capability> capabilities;  ///< Any one of them. For a capability: those that it implies.
    Run<Text> extensions;               ///< Any one of them. The most widely supported is first.
    uint8_t coreSince = 0;              ///< The minor version from which the extension is not needed.
};

/// The grammar's classes, as far as the optimizer can rely on them.
enum class InstructionFamily : uint8_t {
    Other,
    Computation,  ///< Arithmetic, logic, conversions and composites.
    Image,
    Collective,  ///< Derivatives, and operations on a group of invocations.
};

struct InstructionInfo {
    spv::Op op{};
    Text name;
    Run<spv::OperandKind> operands;
    // Whether those start with the result's type, and with the result.
    bool hasType = false;
    bool hasResult = false;
    bool lastRepeats = false;
    InstructionFamily family = InstructionFamily::Other;
    Requirement requirement;
};

struct EnumerantInfo {
    spv::OperandKind kind{};
    bool isBit = false;
    uint32_t value = 0;
    Text name;
    Run<spv::OperandKind> parameters;
    Requirement requirement;
};

const InstructionInfo* findInstruction(spv::Op op);
const EnumerantInfo* findEnumerant(spv::OperandKind kind, uint32_t value);

}  // namespace shaderkiln::lang
