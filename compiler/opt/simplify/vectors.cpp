// However a vector was put together, each component comes from a scalar or from a component of another vector. This
// finds those sources, and builds the vector from them in one instruction.

#include <algorithm>

#include "compiler/opt/ir/constants.hpp"
#include "compiler/opt/settings/limits.hpp"
#include "compiler/opt/simplify/builder.hpp"
#include "compiler/opt/simplify/simplify.hpp"

namespace shaderkiln::opt {
namespace {

/// Where a component comes from. It may be at hand in both forms, and is in neither if nothing reads it.
struct Lane {
    Id scalar;
    Id vector;
    uint32_t index = 0;

    bool isFree() const { return scalar == none && vector == none; }
};
using Lanes = SmallVector<Lane, 4>;

class Vectors {
public:
    Vectors(Builder& builder, const Instruction& instruction)
        : builder_(builder), module_(builder.module), it_(instruction) {}

    Id extract();
    Id build();

private:
    uint32_t sizeOf(Id vector) const { return module_.typeOf(vector).parts; }
    bool isVector(Id value) const { return module_.typeOf(value).is(Type::Kind::Vector); }
    bool isConstantLane(const Lane& lane) const { return lane.scalar != none && isConstant(module_[lane.scalar]); }
    Lane laneOfScalar(Id scalar);
    std::optional<Lane> stepInto(const Instruction& vector, uint32_t index);
    Lane trace(Lane lane);
    bool startsWholeVector(std::span<const Lane> lanes) const;
    Id constantFrom(const Lanes& lanes);
    Id construct(const Lanes& lanes, bool takesExtracts);
    Id shuffle(Lanes lanes);

    Builder& builder_;
    Module& module_;
    const Instruction& it_;
};

Lane Vectors::laneOfScalar(Id scalar) {
    const Instruction& definition = module_[scalar];
    if (definition.has(Flag::Unneeded)) return {};
    if (definition.op != Op::CompositeExtract || !isTransparent(definition)) return {scalar};
    const std::span<const Operand> toVector = definition.operands().first(definition.count - 1);
    const Id type = module_.partType(module_[definition[0]].type, toVector.subspan(1));
    if (!module_.type(type).is(Type::Kind::Vector)) return {scalar};
    const Id vector =
        toVector.size() == 1 ? definition[0] : builder_.share(draft(Op::CompositeExtract, type, toVector));
    return {scalar, vector, definition.word(toVector.size())};
}

/// One step towards the source; nothing if the vector is the source.
std::optional<Lane> Vectors::stepInto(const Instruction& vector, uint32_t index) {
    switch (vector.op) {
        case Op::Undef:
            return vector.has(Flag::Unneeded) ? Lane()
                                              : Lane{undefinedValue(module_, module_.type(vector.type).element)};
        case Op::CompositeInsert:
            return vector.word(2) == index ? laneOfScalar(vector[0]) : Lane{none, vector[1], index};
        case Op::VectorShuffle: {
            const uint32_t chosen = vector.word(2 + index);
            if (!isVector(vector[0]) || !isVector(vector[1])) return std::nullopt;
            const uint32_t firstSize = sizeOf(vector[0]);
            return chosen < firstSize ? Lane{none, vector[0], chosen} : Lane{none, vector[1], chosen - firstSize};
        }
        case Op::CompositeConstruct:
            for (const Operand part : vector.operands()) {
                const uint32_t size = isVector(part.id()) ? sizeOf(part.id()) : 1;
                if (index < size) return isVector(part.id()) ? Lane{none, part.id(), index} : laneOfScalar(part.id());
                index -= size;
            }
            return std::nullopt;
        default: return std::nullopt;
    }
}

Lane Vectors::trace(Lane lane) {
    for (int step = 0; step < limits::lookBack && lane.scalar == none && lane.vector != none; ++step) {
        const Instruction& vector = module_[lane.vector];
        if (isConstant(vector)) {
            const Id part = constantPart(module_, lane.vector, lane.index);
            return part != none ? Lane{part} : lane;
        }
        const std::optional<Lane> next = isTransparent(vector) ? stepInto(vector, lane.index) : std::nullopt;
        if (!next) break;
        lane = *next;
    }
    return lane;
}

Id Vectors::extract() {
    if (it_.word(1) >= sizeOf(it_[0])) return undefinedValue(module_, it_.type);
    const Lane lane = trace({none, it_[0], it_.word(1)});
    if (lane.isFree()) return unneededValue(module_, it_.type);
    if (lane.scalar != none) return lane.scalar;
    // One instruction reaches a component of a column or member too.
    const Instruction& source = module_[lane.vector];
    const bool isPart = source.op == Op::CompositeExtract && isTransparent(source);
    Operands operands = isPart ? copyOf(source.operands()) : Operands{lane.vector};
    operands.push_back(literal(lane.index));
    return builder_.share(withOperands(it_, operands));
}

bool Vectors::startsWholeVector(std::span<const Lane> lanes) const {
    const Id vector = lanes[0].vector;
    if (vector == none || sizeOf(vector) > lanes.size()) return false;
    for (uint32_t index = 0; index < sizeOf(vector); ++index) {
        if (!lanes[index].isFree() && (lanes[index].vector != vector || lanes[index].index != index)) return false;
    }
    return true;
}

/// The lanes that are not constant repeat one that is.
Id Vectors::constantFrom(const Lanes& lanes) {
    const Id filler = std::ranges::find_if(lanes, [&](const Lane& lane) { return isConstantLane(lane); })->scalar;
    Operands parts;
    for (const Lane& lane : lanes) parts.push_back(isConstantLane(lane) ? lane.scalar : filler);
    return module_.share(draft(Op::ConstantComposite, it_.type, parts));
}

Id Vectors::construct(const Lanes& lanes, bool takesExtracts) {
    Operands parts;
    for (std::span<const Lane> rest = lanes; !rest.empty();) {
        const Lane& lane = rest[0];
        if (startsWholeVector(rest)) {
            parts.push_back(lane.vector);
            rest = rest.subspan(sizeOf(lane.vector));
            continue;
        }
        if (lane.vector != none && (lane.scalar == none || !takesExtracts)) return none;
        parts.push_back(lane.isFree() ? unneededValue(module_, module_.type(it_.type).element) : lane.scalar);
        rest = rest.subspan(1);
    }
    if (parts.size() == 1) return parts[0].id();
    return builder_.share(draft(Op::CompositeConstruct, it_.type, parts, it_.flags));
}

Id Vectors::shuffle(Lanes lanes) {
    const auto isLoose = [&](const Lane& lane) {
        return lane.scalar != none && lane.vector == none && !isConstantLane(lane);
    };
    if (std::ranges::any_of(lanes, isLoose)) return none;
    // The constants make one more vector.
    SmallVector<Id, 4> sources;
    for (uint32_t index = 0; index < lanes.size(); ++index) {
        Lane& lane = lanes[index];
        if (isConstantLane(lane)) lane = {lane.scalar, constantFrom(lanes), index};
        if (!lane.isFree() && std::ranges::count(sources, lane.vector) == 0) sources.push_back(lane.vector);
    }
    if (sources.size() > 2) return none;
    Operands operands = {sources[0], sources.back()};
    for (const Lane& lane : lanes) {
        const bool isInSecond = !lane.isFree() && lane.vector != sources[0];
        operands.push_back(literal((isInSecond ? sizeOf(sources[0]) : 0) + lane.index));
    }
    return builder_.share(draft(Op::VectorShuffle, it_.type, operands, it_.flags));
}

Id Vectors::build() {
    Lanes lanes;
    for (uint32_t index = 0; index < module_.type(it_.type).parts; ++index) {
        const std::optional<Lane> lane = stepInto(it_, index);
        if (!lane) return none;
        lanes.push_back(trace(*lane));
    }
    if (std::ranges::all_of(lanes, &Lane::isFree)) return unneededValue(module_, it_.type);
    if (std::ranges::all_of(lanes, [&](const Lane& lane) { return lane.isFree() || isConstantLane(lane); }))
        return constantFrom(lanes);
    if (const Id whole = construct(lanes, false)) return whole;
    if (const Id shuffled = shuffle(lanes)) return shuffled;
    return construct(lanes, true);
}

}  // namespace

Id simplifyVector(Builder& builder, const Instruction& instruction) {
    Vectors vectors(builder, instruction);
    return instruction.op == Op::CompositeExtract ? vectors.extract() : vectors.build();
}

Id splattedScalar(const Module& module, Id vector) {
    const Instruction& definition = module[vector];
    if (definition.op != Op::CompositeConstruct || !isTransparent(definition)) return none;
    const Type& type = module.type(definition.type);
    const auto isFirst = [&](Operand part) { return part.id() == definition[0]; };
    const bool repeats = definition.count == type.parts && std::ranges::all_of(definition.operands(), isFirst);
    return type.is(Type::Kind::Vector) && repeats ? definition[0] : none;
}

}  // namespace shaderkiln::opt
