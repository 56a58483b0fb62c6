#include "compiler/lang/generator/type_names.hpp"

#include <array>
#include <optional>
#include <stdexcept>
#include <vector>

#include "compiler/base/enum_set.hpp"
#include "compiler/base/format.hpp"

namespace shaderkiln::generator {
namespace {

struct ScalarSpelling {
    std::string_view name;
    std::string_view prefix;
    Scalar scalar;
};

/// Besides those of `scalarTraits`.
constexpr auto sizedSpellings = std::to_array<ScalarSpelling>({
    {"int32_t", "i32", Scalar::Int},
    {"uint32_t", "u32", Scalar::Uint},
    {"float32_t", "f32", Scalar::Float},
    {"float64_t", "f64", Scalar::Double},
});

constexpr auto fixedNames = std::to_array<std::pair<std::string_view, Shape>>({
    {"void", {TypeKind::Void}},
    {"sampler", {TypeKind::Sampler}},
    {"samplerShadow", {.kind = TypeKind::Sampler, .shadow = true}},
    {"samplerExternalOES", {.kind = TypeKind::CombinedSampler, .scalar = Scalar::Float, .dim = Dim::External}},
    {"__samplerExternal2DY2YEXT", {.kind = TypeKind::CombinedSampler, .scalar = Scalar::Float, .dim = Dim::Yuv}},
    {"atomic_uint", {TypeKind::AtomicCounter}},
    {"accelerationStructureEXT", {TypeKind::AccelerationStructure}},
    {"rayQueryEXT", {TypeKind::RayQuery}},
    {"hitObjectEXT", {TypeKind::HitObject}},
    {"accelerationStructureNV", {TypeKind::AccelerationStructure}},
    {"hitObjectNV", {TypeKind::HitObjectNV}},
    {"tensorARM", {TypeKind::Tensor}},
    {"vector", {TypeKind::Numeric, Scalar::None, Shape::longRows}},
    {"coopvecNV", {TypeKind::Numeric, Scalar::None, Shape::cooperativeRows}},
    {"coopmat", {TypeKind::CoopMatrix}},
    {"fcoopmatNV", {TypeKind::CoopMatrix, Scalar::Float}},
    {"icoopmatNV", {TypeKind::CoopMatrix, Scalar::Int}},
    {"ucoopmatNV", {TypeKind::CoopMatrix, Scalar::Uint}},
    {"tensorLayoutNV", {TypeKind::TensorLayout}},
    {"tensorViewNV", {TypeKind::TensorView}},
    {"string", {TypeKind::String}},
    {"any", {TypeKind::Any}},
});

constexpr auto imageKinds = std::to_array<std::pair<std::string_view, TypeKind>>({
    {"sampler", TypeKind::CombinedSampler},
    {"texture", TypeKind::Texture},
    {"image", TypeKind::Image},
    {"subpassInput", TypeKind::SubpassInput},
    {"attachmentEXT", TypeKind::Attachment},
});

constexpr auto dims = std::to_array<std::pair<std::string_view, Dim>>({
    {"1D", Dim::D1},
    {"2DRect", Dim::Rect},
    {"2D", Dim::D2},
    {"3D", Dim::D3},
    {"Cube", Dim::Cube},
    {"Buffer", Dim::Buffer},
});

bool consume(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
}

std::optional<Shape> afterPrefix(std::string_view rest, Scalar scalar) {
    if (consume(rest, "vec")) return Shape::numeric(scalar, rest.at(0) - '0');
    if (consume(rest, "mat")) return Shape::numeric(scalar, rest.back() - '0', rest.at(0) - '0');
    for (const auto& [spelling, kind] : imageKinds) {
        if (!consume(rest, spelling)) continue;
        Shape shape{.kind = kind, .scalar = scalar};
        for (const auto& [dimSpelling, dim] : dims) {
            if (consume(rest, dimSpelling)) shape.dim = dim;
        }
        shape.multisampled = consume(rest, "MS");
        shape.arrayed = consume(rest, "Array");
        shape.shadow = consume(rest, "Shadow");
        if (rest.empty()) return shape;
    }
    return std::nullopt;
}

}  // namespace

Shape shapeNamed(std::string_view name) {
    for (const auto& [spelling, shape] : fixedNames) {
        if (name == spelling) return shape;
    }
    std::vector<ScalarSpelling> spellings(sizedSpellings.begin(), sizedSpellings.end());
    for (const ScalarTraits& traits : scalarTraits) {
        if (traits.scalar != Scalar::None) spellings.push_back({traits.name, traits.prefix, traits.scalar});
    }
    for (const ScalarSpelling& spelling : spellings) {
        if (name == spelling.name) return Shape::numeric(spelling.scalar);
        if (!name.starts_with(spelling.prefix)) continue;
        if (const std::optional<Shape> shape = afterPrefix(name.substr(spelling.prefix.size()), spelling.scalar)) {
            return *shape;
        }
    }
    throw std::runtime_error(formatText("'{}' is not a type", name));
}

std::string initializerOf(const Shape& shape) {
    return formatText("{{TypeKind({}), Scalar({}), {}, {}, Dim({}), {}, {}, {}}}", indexOf(shape.kind),
                      indexOf(shape.scalar), shape.rows, shape.columns, indexOf(shape.dim), shape.arrayed,
                      shape.multisampled, shape.shadow);
}

}  // namespace shaderkiln::generator
