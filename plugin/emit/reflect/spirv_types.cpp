#include "plugin/emit/reflect/spirv_types.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "compiler/analysis/block_layout.hpp"
#include "plugin/base/failure.hpp"
#include "plugin/emit/reflect/numeric_type.hpp"

namespace shaderkiln {

using spv::Decoration;
using spv::Op;

/// One level of a walk through a type. In a damaged module a type may contain itself, and in any its tree may be
/// exponential.
class SpirvTypes::Step {
public:
    explicit Step(SpirvTypes& types) : depth_(types.depth_) {
        constexpr int deepest = 256;
        constexpr size_t mostSteps = 1'000'000;
        if (depth_ == deepest) fail("its types are nested more than {} levels deep", deepest);
        if (++types.steps_ > mostSteps) fail("its interface has more than a million parts");
        ++depth_;
    }
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;
    ~Step() { --depth_; }

private:
    int& depth_;
};

SpirvTypes::Arrayed SpirvTypes::withoutArrays(Id type) {
    const Step step(*this);
    const SpirvInstruction array = module_.definition(type);
    if (array.op != Op::TypeArray && array.op != Op::TypeRuntimeArray) return {type};

    Arrayed result = withoutArrays(array[1]);
    const bool isSized = array.op == Op::TypeArray;
    if ((isSized && module_.definition(array[2]).op != Op::Constant) || !result.specialization.empty()) {
        result.specialization.resize(result.dimensions.size());
        result.specialization.insert(result.specialization.begin(),
                                     isSized ? module_.decoration(array[2], Decoration::SpecId) : std::nullopt);
    }
    result.dimensions.insert(result.dimensions.begin(), isSized ? module_.valueOf(array[2]).value_or(0) : 0);
    return result;
}

/// `shape` is "vec3" or "mat2", or empty for the scalar itself.
std::string SpirvTypes::spellScalar(Id type, std::string_view shape) {
    const SpirvInstruction scalar = module_.definition(type);
    const auto spelled = [&](std::string_view alone, std::string_view prefix) {
        return shape.empty() ? std::string(alone) : formatText("{}{}", prefix, shape);
    };
    if (scalar.op == Op::TypeBool) return spelled("bool", "b");
    if (scalar.op != Op::TypeInt && scalar.op != Op::TypeFloat) fail("the components of a type are no scalars");
    const uint32_t bits = scalar[1];
    if (scalar.op == Op::TypeInt) {
        const std::string_view name = scalar[2] != 0 ? "int" : "uint";
        if (bits == 32) return spelled(name, name.substr(0, 1));
        return spelled(formatText("{}{}_t", name, bits), formatText("{}{}", name.front(), bits));
    }
    if (scalar.operands.size() > 2) {
        const auto encoding = static_cast<spv::FPEncoding>(scalar[2]);
        if (encoding == spv::FPEncoding::BFloat16KHR) return spelled("bfloat16_t", "bf16");
        if (encoding == spv::FPEncoding::Float8E4M3EXT) return spelled("floate4m3_t", "fe4m3");
        if (encoding == spv::FPEncoding::Float8E5M2EXT) return spelled("floate5m2_t", "fe5m2");
    }
    if (bits == 32) return spelled("float", "");
    return bits == 64 ? spelled("double", "d") : spelled(formatText("float{}_t", bits), formatText("f{}", bits));
}

std::string SpirvTypes::spellImage(const SpirvInstruction& image, std::string_view kind) {
    constexpr std::array dimensions = {"1D", "2D", "3D", "Cube", "2DRect", "Buffer"};
    const bool isMultisampled = image[5] != 0;
    if (static_cast<spv::Dim>(image[2]) == spv::Dim::SubpassData) {
        return spellScalar(image[1], isMultisampled ? "subpassInputMS" : "subpassInput");
    }
    const bool isShadow = kind == "sampler" && image[3] == 1;
    return spellScalar(image[1],
                       formatText("{}{}{}{}{}", kind, image[2] < dimensions.size() ? dimensions[image[2]] : "",
                                  isMultisampled ? "MS" : "", image[4] != 0 ? "Array" : "", isShadow ? "Shadow" : ""));
}

std::string SpirvTypes::spell(Id type) {
    const Step step(*this);
    const SpirvInstruction definition = module_.definition(type);
    switch (definition.op) {
        case Op::TypeBool:
        case Op::TypeInt:
        case Op::TypeFloat: return spellScalar(type, "");
        case Op::TypeVector: return spellScalar(definition[1], formatText("vec{}", definition[2]));
        case Op::TypeMatrix: {
            const SpirvInstruction column = module_.definition(definition[1]);
            const std::string rows = column[2] == definition[2] ? "" : formatText("x{}", column[2]);
            return spellScalar(column[1], formatText("mat{}{}", definition[2], rows));
        }
        case Op::TypeImage: return spellImage(definition, definition[6] == 2 ? "image" : "texture");
        case Op::TypeSampledImage: return spellImage(module_.definition(definition[1]), "sampler");
        case Op::TypeSampler: return "sampler";
        case Op::TypeAccelerationStructureKHR: return "accelerationStructureEXT";
        case Op::TypePointer: noteReference(type); return spell(definition[2]);
        default: break;
    }
    const std::string name = module_.name(type);
    return name.empty() ? formatText("_{}", type) : name;
}

void SpirvTypes::noteReference(Id type) {
    const SpirvInstruction pointer = module_.definition(type);
    const bool isReference = static_cast<spv::StorageClass>(pointer[1]) == spv::StorageClass::PhysicalStorageBuffer &&
                             module_.decoration(pointer[2], Decoration::Block);
    if (isReference && std::ranges::count(referenced_, pointer[2]) == 0) referenced_.push_back(pointer[2]);
}

uint32_t SpirvTypes::componentBytes(Id type) {
    const std::optional<NumericType> number = NumericType::parse(spell(type));
    return module_.definition(type).op != Op::TypePointer && number ? number->bits / 8 : 8;
}

uint32_t SpirvTypes::sizeOf(const ReflectedMember& member, Id element) {
    if (!member.array.empty()) return member.array.front() * member.arrayStride;
    const SpirvInstruction type = module_.definition(element);
    switch (type.op) {
        case Op::TypeStruct: return endOfMembers(member.members);
        case Op::TypeMatrix: return member.matrixStride * (member.rowMajor ? module_.definition(type[1])[2] : type[2]);
        case Op::TypeVector: return componentBytes(element) * type[2];
        default: return componentBytes(element);
    }
}

std::vector<ReflectedMember> SpirvTypes::membersOf(Id structure) {
    const Step step(*this);
    const SpirvInstruction definition = module_.definition(structure);
    std::vector<ReflectedMember> members;
    if (definition.op != Op::TypeStruct) return members;
    for (const Id type : definition.from(1)) {
        const auto index = static_cast<uint32_t>(members.size());
        const auto decoration = [&](Decoration kind) { return module_.decoration(structure, kind, index); };
        const Arrayed arrayed = withoutArrays(type);
        ReflectedMember member{.name = module_.name(structure, index),
                               .type = spell(arrayed.element),
                               .array = arrayed.dimensions,
                               .arrayIds = arrayed.specialization,
                               .offset = decoration(Decoration::Offset).value_or(0),
                               .arrayStride = module_.decoration(type, Decoration::ArrayStride).value_or(0),
                               .matrixStride = decoration(Decoration::MatrixStride).value_or(0),
                               .rowMajor = decoration(Decoration::RowMajor).has_value(),
                               .members = membersOf(arrayed.element)};
        if (member.name.empty()) member.name = formatText("_m{}", index);
        member.size = sizeOf(member, arrayed.element);
        members.push_back(std::move(member));
    }
    return members;
}

SpirvTypes::Footprint SpirvTypes::naturalFootprint(Id type) {
    const Step step(*this);
    const SpirvInstruction definition = module_.definition(type);
    if (definition.op == Op::TypeArray || definition.op == Op::TypeMatrix) {
        const Footprint part = naturalFootprint(definition[1]);
        const uint32_t count =
            definition.op == Op::TypeMatrix ? definition[2] : module_.valueOf(definition[2]).value_or(0);
        return {roundUp(part.size, part.alignment) * count, part.alignment};
    }
    if (definition.op == Op::TypeStruct) {
        Footprint whole;
        for (const Id member : definition.from(1)) {
            const Footprint part = naturalFootprint(member);
            whole = {roundUp(whole.size, part.alignment) + part.size, std::max(whole.alignment, part.alignment)};
        }
        return {roundUp(whole.size, whole.alignment), whole.alignment};
    }
    const uint32_t bytes = componentBytes(type);
    const uint32_t count = definition.op == Op::TypeVector ? std::clamp(definition[2], 1U, 1024U) : 1;
    return {uint64_t{bytes} * count, bytes * std::bit_ceil(count)};
}

uint32_t SpirvTypes::locationCount(Id type) {
    const Step step(*this);
    const Arrayed arrayed = withoutArrays(type);
    const SpirvInstruction element = module_.definition(arrayed.element);
    uint32_t count = 0;
    if (element.op == Op::TypeStruct) {
        for (const Id member : element.from(1)) count += locationCount(member);
    } else {
        count = NumericType::parse(spell(arrayed.element)).value_or(NumericType()).locations();
    }
    return count * elementCount(arrayed.dimensions);
}

uint32_t endOfMembers(const std::vector<ReflectedMember>& members) {
    uint32_t end = 0;
    for (const ReflectedMember& member : members) end = std::max(end, member.offset + member.size);
    return end;
}

}  // namespace shaderkiln
