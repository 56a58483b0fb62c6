#pragma once

#include <shaderkiln/reflection.hpp>

#include "compiler/diag/source_map.hpp"
#include "compiler/lang/stage.hpp"

/// The one model of a stage's interface. The compiler fills it in, the library hands it out as it is, and the pipeline
/// merges it into a program's. Its types are therefore those of the installed header, which must stay C++17 and include
/// nothing of the compiler's.
namespace shaderkiln {

using ArrayDimensions = glsl::reflection::Dimensions;
using ArraySpecialization = glsl::reflection::DimensionIds;
using ReflectedMember = glsl::reflection::Member;
using ReflectedVarying = glsl::reflection::Varying;
using ReflectedResource = glsl::reflection::Descriptor;
using ReflectedBlock = glsl::reflection::Block;
using ReflectedPayload = glsl::reflection::Payload;
using ReflectedSpecializationConstant = glsl::reflection::SpecializationConstant;
using ReflectedCapture = glsl::reflection::Capture;
using ReflectedWorkgroup = glsl::reflection::Workgroup;

/// With what only the pipeline needs.
struct StageReflection : glsl::reflection::Interface {
    Stage stage = Stage::Vertex;
    /// SPIR-V's names for what the module declares. Only a reader of the module fills them in.
    std::vector<std::string> capabilities;
    std::vector<std::string> extensions;
    SourceLoc largestSharedVariable;
    /// The source enables GL_EXT_scalar_block_layout, or structured heaps, which have that layout. Its module need not
    /// show it.
    bool asksForScalarLayout = false;
};

/// Where it stands in the sources of the compilation that has reflected it.
SourceLoc locOf(const auto& declaration)
    requires requires { declaration.origin; }
{
    return {static_cast<uint32_t>(declaration.origin)};
}

}  // namespace shaderkiln
