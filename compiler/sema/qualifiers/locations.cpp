#include "compiler/sema/qualifiers/locations.hpp"

namespace shaderkiln {
namespace {

bool facesApplication(const Checker& checker, Storage storage) {
    return (checker.stage() == Stage::Vertex && storage == Storage::In) ||
           (checker.stage() == Stage::Fragment && storage == Storage::Out);
}

bool checkComponent(Checker& checker, const Varying& varying) {
    const Type& inner = varying.type->innermost();
    const uint32_t first = varying.qualifiers->layout[LayoutKey::Component];
    std::string_view problem;
    if (!varying.location) {
        problem = "'component' needs a 'location'";
    } else if (!inner.isScalarOrVector()) {
        problem = "'component' applies to scalars, vectors and arrays of them only";
    } else if (first + componentsPerVector(inner) > 4) {
        problem = "the value does not fit in the components that are left of its location";
    } else if (bitWidth(inner.scalar()) == 64 && first % 2 != 0) {
        problem = "a 64-bit value must start at component 0 or 2";
    }
    if (!problem.empty()) checker.error(varying.loc, Diag::Layout, "{}", problem);
    return problem.empty();
}

void claimVarying(Checker& checker, const Varying& varying, Storage storage, uint32_t first) {
    const Qualifiers& qualifiers = *varying.qualifiers;
    const Type& inner = varying.type->innermost();
    const bool isVertexInput = checker.stage() == Stage::Vertex && storage == Storage::In;
    // Desktop OpenGL lets vertex inputs alias.
    if (isVertexInput && !checker.isEs() && !checker.target().isVulkan()) return;

    RangeSet& taken = checker.claims.components[{storage, qualifiers.layout[LayoutKey::Index]}];
    if (!claimComponents(taken, varying, checker.workspace.diagnostics)) return;
    const uint32_t end = first + std::min(locationCount(*varying.type), mostLocations);
    for (uint32_t location = first; location < end; ++location) {
        const Claims::SharedLocation mine{
            inner.scalar(), qualifiers.flags & ((interpolationFlags | auxiliaryFlags) - FlagSet{Flag::Smooth})};
        const Claims::SharedLocation theirs =
            checker.claims.sharedLocations.try_emplace({storage, location}, mine).first->second;
        if (!qualifiers.has(LayoutKey::Index) &&
            (isFloating(mine.scalar) != isFloating(theirs.scalar) || bitWidth(mine.scalar) != bitWidth(theirs.scalar) ||
             mine.interpolation != theirs.interpolation)) {
            checker.error(varying.loc, Diag::Overlap, "what shares location {} must agree in type and interpolation",
                          location);
            return;
        }
    }
}

void claimInterface(Checker& checker, const Variable& variable) {
    const Qualifiers& qualifiers = variable.qualifiers;
    if (qualifiers.has(LayoutKey::Location)) {
        checker.require(variable.isBlock()                              ? Feature::BlockLocations
                        : facesApplication(checker, qualifiers.storage) ? Feature::AttributeLocations
                                                                        : Feature::VaryingLocations,
                        variable.loc);
    } else if (qualifiers.has(LayoutKey::Index)) {
        checker.error(variable.loc, Diag::Layout, "'index' needs a 'location'");
    }
    if (qualifiers.layout[LayoutKey::Index] > 1) checker.error(variable.loc, Diag::Layout, "'index' can be at most 1");
    for (const Varying& varying : varyingsOf(variable, checker.stage())) {
        if (varying.qualifiers->has(LayoutKey::Component) && !checkComponent(checker, varying)) continue;
        const bool isEsColor =
            checker.isEs() && checker.stage() == Stage::Fragment && qualifiers.storage == Storage::Out;
        if (isEsColor && varying.location &&
            int64_t{*varying.location} + locationCount(*varying.type) > checker.limit(Limit::MaxDrawBuffers)) {
            checker.error(varying.loc, Diag::ResourceLimit, "'{}' ends beyond gl_MaxDrawBuffers", varying.name);
        }
        if (varying.location) {
            claimVarying(checker, varying, qualifiers.storage, *varying.location);
        } else if (checker.target().isSpirv() && !checker.workspace.options.autoMapLocations &&
                   !qualifiers.findIntrinsic(Keyword::SpirvDecorate) && !varying.qualifiers->intrinsics) {
            checker.error(variable.loc, Diag::Layout, "'{}' needs 'layout(location = ...)'", variable.interfaceName());
            return;
        }
    }
}

void claimWhole(Checker& checker, const Variable& variable, Storage space, uint32_t count) {
    const uint32_t location = variable.qualifiers.layout[LayoutKey::Location];
    if (const auto* other = checker.claims.components[{space, 0}].claim(location, count, variable.name, variable.loc)) {
        checker
            .error(variable.loc, Diag::Overlap, "'{}' overlaps '{}' at location {}", variable.interfaceName(),
                   other->owner, location)
            .note(other->loc, "declared here");
    }
}

}  // namespace

void claimLocations(Checker& checker, const Variable& variable) {
    const Qualifiers& qualifiers = variable.qualifiers;
    const Storage storage = qualifiers.storage;
    const bool isPlainUniform = storage == Storage::Uniform && !variable.isBlock();
    if (qualifiers.has(Flag::PerTask)) return;
    if (qualifiers.isInterface()) {
        claimInterface(checker, variable);
    } else if (!qualifiers.has(LayoutKey::Location)) {
        const bool isAddressed =
            checker.target().api == Api::OpenGl && isPlainUniform && !containsOpaque(*variable.type);
        if (storage == Storage::TileImage || (isAddressed && !checker.workspace.options.autoMapLocations)) {
            checker.error(variable.loc, Diag::Layout, "'{}' needs 'layout(location = ...)'", variable.name);
        }
    } else if (isPlainUniform) {
        checker.require(Feature::UniformLocations, variable.loc);
        claimWhole(checker, variable, storage, uniformLocationCount(*variable.type));
    } else if (const Storage space = traitsOf(storage).locationSpace; space != Storage::None) {
        const bool isPerElement = variable.type->innermost().isOpaque();
        claimWhole(checker, variable, space, isPerElement ? static_cast<uint32_t>(elementCount(*variable.type)) : 1);
    }
}

}  // namespace shaderkiln
