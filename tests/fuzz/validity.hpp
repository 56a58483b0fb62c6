#pragma once

#include "compiler/compilation.hpp"
#include "plugin/build/spirv/validation.hpp"

namespace shaderkiln::fuzz {

/// What the validator has against a stage's module. Scalar layout would hide a wrong std140 offset, so it is allowed
/// only where the source asks for it.
inline std::optional<std::string> complaintAbout(std::span<const uint32_t> module, Target target,
                                                 const StageReflection& stage) {
    Verdict verdict = validate(module, target, stage.asksForScalarLayout, *linkedValidator());
    if (verdict.kind == Verdict::Kind::Valid || verdict.kind == Verdict::Kind::TooNew) return std::nullopt;
    return std::move(verdict.log);
}

}  // namespace shaderkiln::fuzz
