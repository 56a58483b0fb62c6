#include "compiler/compat/gl_types.hpp"

namespace shaderkiln {
namespace {

/// The vectors follow the one of two components, and the matrices of each kind follow their first.
struct GlNumericRow {
    Scalar scalar;
    uint16_t single;
    uint16_t vector2;
    uint16_t matrix2 = 0;
    uint16_t matrix2x3 = 0;
};

constexpr auto glNumericRows = std::to_array<GlNumericRow>({
    {Scalar::Float, 0x1406, 0x8B50, 0x8B5A, 0x8B65},
    {Scalar::Double, 0x140A, 0x8FFC, 0x8F46, 0x8F49},
    {Scalar::Float16, 0x8FF8, 0x8FF9, 0x91C5, 0x91C8},
    {Scalar::Int, 0x1404, 0x8B53},
    {Scalar::Uint, 0x1405, 0x8DC6},
    {Scalar::Int64, 0x140E, 0x8FE9},
    {Scalar::Uint64, 0x140F, 0x8FF5},
    {Scalar::Bool, 0x8B56, 0x8B57},
});

struct GlSamplerRow {
    Dim dim;
    bool arrayed;
    bool multisampled;
    std::array<uint16_t, 3> byTexel;  ///< float, int and uint.
    uint16_t shadow = 0;
};

/// In the order of GL_IMAGE_1D and its successors, which repeat it for each kind of texel.
constexpr auto glSamplerRows = std::to_array<GlSamplerRow>({
    {Dim::D1, false, false, {0x8B5D, 0x8DC9, 0x8DD1}, 0x8B61},
    {Dim::D2, false, false, {0x8B5E, 0x8DCA, 0x8DD2}, 0x8B62},
    {Dim::D3, false, false, {0x8B5F, 0x8DCB, 0x8DD3}},
    {Dim::Rect, false, false, {0x8B63, 0x8DCD, 0x8DD5}, 0x8B64},
    {Dim::Cube, false, false, {0x8B60, 0x8DCC, 0x8DD4}, 0x8DC5},
    {Dim::Buffer, false, false, {0x8DC2, 0x8DD0, 0x8DD8}},
    {Dim::D1, true, false, {0x8DC0, 0x8DCE, 0x8DD6}, 0x8DC3},
    {Dim::D2, true, false, {0x8DC1, 0x8DCF, 0x8DD7}, 0x8DC4},
    {Dim::Cube, true, false, {0x900C, 0x900E, 0x900F}, 0x900D},
    {Dim::D2, false, true, {0x9108, 0x9109, 0x910A}},
    {Dim::D2, true, true, {0x910B, 0x910C, 0x910D}},
});
constexpr uint32_t glFirstImage = 0x904C;
constexpr uint32_t glAtomicCounter = 0x92DB;

uint32_t glNumericType(const Type& type) {
    const auto row = std::ranges::find(glNumericRows, type.scalar(), &GlNumericRow::scalar);
    if (row == glNumericRows.end()) return 0;
    if (!type.isMatrix()) return type.isScalar() ? row->single : row->vector2 + type.rows() - 2;
    if (type.rows() == type.columns()) return row->matrix2 + type.rows() - 2;
    // 2x3, 2x4, 3x2, 3x4, 4x2, 4x3.
    return row->matrix2x3 + 2 * (type.columns() - 2) + type.rows() - (type.rows() > type.columns() ? 3 : 2);
}

uint32_t glSamplerType(const Shape& shape) {
    constexpr std::array texels = {Scalar::Float, Scalar::Int, Scalar::Uint};
    const auto texel = static_cast<size_t>(std::ranges::find(texels, shape.scalar) - texels.begin());
    const auto row = std::ranges::find_if(glSamplerRows, [&](const GlSamplerRow& each) {
        return each.dim == shape.dim && each.arrayed == shape.arrayed && each.multisampled == shape.multisampled;
    });
    if (row == glSamplerRows.end() || texel == texels.size()) return 0;
    if (shape.kind != TypeKind::Image) return shape.shadow ? row->shadow : row->byTexel[texel];
    const auto place = static_cast<size_t>(row - glSamplerRows.begin());
    return glFirstImage + static_cast<uint32_t>(texel * glSamplerRows.size() + place);
}

}  // namespace

uint32_t glTypeOf(const Type& type) {
    const Type& inner = type.innermost();
    switch (inner.shape.kind) {
        case TypeKind::Numeric: return glNumericType(inner);
        case TypeKind::CombinedSampler:
        case TypeKind::Texture:
        case TypeKind::Image: return glSamplerType(inner.shape);
        case TypeKind::AtomicCounter: return glAtomicCounter;
        default: return 0;
    }
}

}  // namespace shaderkiln
