// GL_EXT_spirv_intrinsics.

#include "compiler/sema/qualifiers/intrinsics.hpp"

#include "compiler/sema/core/conversions.hpp"

namespace shaderkiln {
namespace {

// SPIR-V §2.3: an opcode has half a word. Every enumeration ends at the largest signed number.
constexpr int64_t highestOpcode = UINT16_MAX;
constexpr int64_t highestEnumerant = INT32_MAX;

uint32_t numberOf(Checker& checker, const Expr& value, int64_t highest = highestEnumerant) {
    const int64_t number = constantInteger(checker, value, "this").value_or(0);
    if (number < 0 || number > highest)
        checker.error(value.range.first, Diag::Argument, "SPIR-V needs a number from 0 to {} here", highest)
            .over(value.range);
    return static_cast<uint32_t>(number);
}

std::string_view textOf(Checker& checker, const Expr& value) {
    if (value.is(ExprKind::String)) return value.text();
    checker.error(value.loc, Diag::TypeMismatch, "expected a string");
    return {};
}

bool isOperandOf(Keyword kind, const WrittenIntrinsicArgument& argument) {
    if (argument.type) return kind == Keyword::SpirvType;
    const Expr& value = *argument.values[0];
    switch (kind) {
        case Keyword::SpirvExecutionModeId:
        case Keyword::SpirvDecorateId: return value.isConstantOrSpecialized() || value.is(ExprKind::Variable);
        case Keyword::SpirvDecorateString: return value.is(ExprKind::String);
        case Keyword::SpirvType:
            return value.is(ExprKind::String) || (value.isConstantOrSpecialized() && value.type->isScalar());
        case Keyword::SpirvInstruction:
        case Keyword::SpirvStorageClass: return false;
        default: return value.is(ExprKind::String) || (value.isConstant() && value.type->isScalar());
    }
}

bool isPassedById(const Intrinsic& intrinsic, const WrittenIntrinsicArgument& argument) {
    if (intrinsic.kind != Keyword::SpirvType) {
        return intrinsic.kind == Keyword::SpirvDecorateId || intrinsic.kind == Keyword::SpirvExecutionModeId;
    }
    if (argument.type || argument.values[0]->is(ExprKind::String)) return false;
    // glslang has no `spirv_id`, and passes all but a plain literal by id. These types would be malformed that way.
    using enum spv::Op;
    constexpr auto withLiterals = std::to_array({TypeInt, TypeFloat, TypeVector, TypeMatrix, TypeImage, TypePointer});
    const bool takesLiterals = std::ranges::count(withLiterals, static_cast<spv::Op>(intrinsic.number)) != 0;
    return argument.isId || argument.values[0]->isSpecialized || (!argument.isLiteral && !takesLiterals);
}

}  // namespace

Intrinsic* checkIntrinsic(Checker& checker, Keyword kind, std::span<const WrittenIntrinsicArgument> arguments,
                          SourceLoc loc) {
    Intrinsic intrinsic{.kind = kind};
    std::vector<std::string_view> extensions;
    std::vector<uint32_t> capabilities;
    std::vector<Intrinsic::Operand> operands;
    const bool takesId = kind == Keyword::SpirvInstruction || kind == Keyword::SpirvType;
    const auto namesSet = [](const WrittenIntrinsicArgument& argument) { return argument.name.text() == "set"; };
    const bool isOpcode = kind == Keyword::SpirvType || (takesId && std::ranges::none_of(arguments, namesSet));
    bool hasNumber = false;
    for (const WrittenIntrinsicArgument& argument : arguments) {
        const std::string_view name = argument.name.text();
        if (name == "extensions") {
            for (const Expr* value : argument.values) extensions.push_back(textOf(checker, *value));
        } else if (name == "capabilities") {
            for (const Expr* value : argument.values) capabilities.push_back(numberOf(checker, *value));
        } else if (name == "set" && takesId) {
            intrinsic.instructionSet = textOf(checker, *argument.values[0]);
            if (argument.values[0]->is(ExprKind::String) && intrinsic.instructionSet.empty())
                checker.error(argument.loc, Diag::Argument, "'set' needs the name of an instruction set");
        } else if (name == (takesId ? "id" : "") && !hasNumber && !argument.type) {
            intrinsic.number = numberOf(checker, *argument.values[0], isOpcode ? highestOpcode : highestEnumerant);
            hasNumber = true;
        } else if (name.empty() && isOperandOf(kind, argument)) {
            operands.push_back(
                {argument.type ? nullptr : argument.values[0], argument.type, isPassedById(intrinsic, argument)});
        } else {
            checker.error(argument.loc, Diag::Argument, "'{}' does not take this argument",
                          lang::spell(lang::WordKind::Keyword, kind));
        }
    }
    if (!hasNumber)
        checker.error(loc, Diag::Argument, "'{}' needs {}", lang::spell(lang::WordKind::Keyword, kind),
                      takesId ? "an 'id'" : "a number");
    intrinsic.extensions = checker.arena.copy(extensions);
    intrinsic.capabilities = checker.arena.copy(capabilities);
    intrinsic.operands = checker.arena.copy(operands);
    return checker.arena.make(intrinsic);
}

void addIntrinsic(Checker& checker, WrittenQualifiers& written, Intrinsic* intrinsic, SourceLoc loc) {
    if (!written.loc) written.loc = loc;
    Qualifiers& qualifiers = written.qualifiers;
    if (intrinsic->kind == Keyword::SpirvStorageClass) {
        if (qualifiers.storage != Storage::None)
            checker.error(loc, Diag::Qualifier, "there can be only one storage qualifier");
        qualifiers.storage = Storage::SpirvStorageClass;
    }
    intrinsic->next = qualifiers.intrinsics;
    qualifiers.intrinsics = intrinsic;
}

}  // namespace shaderkiln
