#include "plugin/emit/translate/cross/names.hpp"

#include "compiler/lang/spirv_instructions.hpp"

namespace shaderkiln {
namespace {

// Each list leaves out what GLSL has too, which SPIRV-Cross avoids by itself.

constexpr std::string_view cppKeywords =
    " alignas alignof and and_eq auto bitand bitor catch char char16_t char32_t compl concept const_cast constexpr"
    " decltype delete dynamic_cast explicit export friend mutable new noexcept not_eq nullptr operator or or_eq private"
    " protected register reinterpret_cast requires signed static_assert static_cast thread_local throw try typeid"
    " typename virtual wchar_t xor xor_eq NULL ";

constexpr std::string_view hlslKeywords =
    " AppendStructuredBuffer BlendState Buffer ByteAddressBuffer CompileShader ComputeShader ConstantBuffer"
    " ConsumeStructuredBuffer DepthStencilState DepthStencilView DomainShader GeometryShader HullShader InputPatch"
    " LineStream OutputPatch PixelShader PointStream RasterizerState RayDesc RenderTargetView SamplerComparisonState"
    " SamplerState StructuredBuffer Texture TriangleStream VertexShader asm_fragment cbuffer column_major compile"
    " compile_fragment fxgroup globallycoherent groupshared indices line lineadj linear matrix nointerpolation"
    " packoffset pass Pass payload pixelfragment pixelshader point primitives row_major sample sampler sampler_state"
    " samplerCUBE snorm stateblock stateblock_state string tbuffer technique Technique technique10 technique11 texture"
    " triangle triangleadj unorm vector vertexfragment vertexshader vertices ";

constexpr std::string_view hlslFunctions =
    " abort asdouble asfloat asint asuint atan2 clip countbits ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine dst"
    " errorf f16tof32 f32tof16 firstbithigh firstbitlow fmod frac isfinite lerp lit log10 mad msad4 mul noise printf"
    " rcp reversebits rsqrt saturate select sincos tex1D tex2D tex3D texCUBE stage_input stage_output vert_main"
    " frag_main comp_main ";

constexpr std::string_view metalKeywords =
    " access constant device fragment kernel metal ray_data thread threadgroup threadgroup_imageblock vertex"
    " INFINITY NAN assert ";

constexpr std::string_view metalFunctions =
    " addsat array as_type atan2 bias clz component copysign ctz dfdx dfdy discard_fragment exp10 extract_bits fabs"
    " fast fdim fmax fmax3 fmin fmin3 fmod gradient2d gradient3d gradientcube insert_bits isfinite level log10 matrix"
    " max3 mem_flags median3 min3 min_lod_clamp mulhi popcount powr reverse_bits rint rotate rsqrt sampler saturate"
    " select signbit sincos size_t vec main0 main0_in main0_out ";

/// Each also names vectors and matrices, as `float4` and `half2x2` do.
constexpr std::string_view scalarTypes =
    " bool char double dword float half int long min10float min12int min16float min16int min16uint short uchar uint"
    " ulong ushort ";

bool isListed(std::string_view list, std::string_view name) {
    return list.find(formatText(" {} ", name)) != std::string_view::npos;
}

bool isTypeName(std::string_view name) {
    if (name.starts_with("packed_")) name.remove_prefix(std::string_view("packed_").size());
    const auto dropCount = [&] {
        if (!name.empty() && name.back() >= '1' && name.back() <= '4') name.remove_suffix(1);
    };
    dropCount();
    if (name.size() > 2 && name.back() == 'x' && isDigit(name[name.size() - 2])) name.remove_suffix(1);
    dropCount();
    return isListed(scalarTypes, name);
}

bool startsWithAny(std::string_view name, std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

/// A member hides no function.
bool isReserved(std::string_view name, bool isMember, Language language) {
    if (name.empty()) return false;
    if (name.starts_with("SPIRV_")) return true;
    if (language.isOpenGl()) return false;
    if (isListed(cppKeywords, name) || isTypeName(name)) return true;
    if (language.family == Language::Family::Hlsl) {
        return isListed(hlslKeywords, name) ||
               startsWithAny(name, {"Texture1D", "Texture2D", "Texture3D", "TextureCube", "RW"}) ||
               (!isMember && (isListed(hlslFunctions, name) ||
                              startsWithAny(name, {"Interlocked", "Wave", "Quad", "EvaluateAttribute"})));
    }
    return isListed(metalKeywords, name) || startsWithAny(name, {"M_", "FLT_", "HALF_", "METAL_"}) ||
           (!isMember && (isListed(metalFunctions, name) ||
                          startsWithAny(name, {"atomic_", "simd_", "quad_", "pack_", "unpack_", "texture1d",
                                               "texture2d", "texture3d", "texturecube", "depth2d", "depthcube"})));
}

/// In GLSL, SPIRV-Cross declares only a macro for a specialized dimension, and yet refers to it by its name.
void nameDimensionsAsMacros(CrossModule& module) {
    spvc_specialization_constant x{};
    spvc_specialization_constant y{};
    spvc_specialization_constant z{};
    spvc_compiler_get_work_group_size_specialization_constants(module.compiler(), &x, &y, &z);
    for (const spvc_specialization_constant& dimension : {x, y, z}) {
        if (dimension.id != 0)
            module.rename(dimension.id, formatText("SPIRV_CROSS_CONSTANT_ID_{}", dimension.constant_id));
    }
}

}  // namespace

void avoidReservedNames(CrossModule& module, std::span<const uint32_t> words) {
    for (const spv::InstructionWords instruction : spv::Instructions(words)) {
        const std::span<const uint32_t> operands = instruction.operands();
        if (instruction.op() == spv::Op::Function) break;
        if (instruction.op() == spv::Op::Name) {
            // A function's name goes on with its parameters.
            const std::string whole = module.nameOf(operands[0]);
            const std::string name = whole.substr(0, whole.find('('));
            if (isReserved(name, false, module.language())) module.rename(operands[0], name + '_');
        } else if (instruction.op() == spv::Op::MemberName) {
            const std::string name = spvc_compiler_get_member_name(module.compiler(), operands[0], operands[1]);
            if (isReserved(name, true, module.language()))
                spvc_compiler_set_member_name(module.compiler(), operands[0], operands[1], (name + '_').c_str());
        }
    }
    if (module.language().isOpenGl()) nameDimensionsAsMacros(module);
}

}  // namespace shaderkiln
