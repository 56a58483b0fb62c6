#include "compiler/opt/rebuild/locals.hpp"

#include <algorithm>

#include "compiler/opt/ir/constants.hpp"
#include "compiler/opt/ir/pointers.hpp"

namespace shaderkiln::opt {

Locals::Part::Kind Locals::kindFor(Id type, const VariableUse& use) const {
    if (use.escapes || std::ranges::count(use.indexedTypes, type) != 0) return Part::Kind::Variable;
    const Type& described = module_.type(type);
    if (described.isAggregate())
        return described.leaves != 0 && builder_.runs(Pass::Split) ? Part::Kind::Split : Part::Kind::Variable;
    const bool suitsPhis = described.isScalarOrVector() || described.is(Type::Kind::Matrix) ||
                           described.is(Type::Kind::Whole) || described.isReference();
    return suitsPhis && builder_.runs(Pass::Ssa) ? Part::Kind::Value : Part::Kind::Variable;
}

void Locals::define(PartId index, Id type, const Instruction& like, const VariableUse& use) {
    Part part{.kind = kindFor(type, use), .type = type, .flags = like.flags & valueFlags, .firstSlot = slots_.end()};
    if (part.kind == Part::Kind::Value) {
        slots_.add({type, part.flags, index});
        part.name = like.origin;
    } else if (part.kind == Part::Kind::Variable) {
        part.pointer = memory_.addVariable(type, like, use.escapes);
    } else {
        const Type& whole = module_.type(type);
        part.firstChild = parts_.end();
        for (uint32_t child = 0; child < whole.parts; ++child) parts_.add({});
        for (uint32_t child = 0; child < whole.parts; ++child) {
            Instruction childLike = like;
            childLike.flags |= whole.flagsOfMember(child) & valueFlags;
            define(part.firstChild + child, module_.partType(type, child), childLike, use);
        }
    }
    part.endSlot = slots_.end();
    parts_[index] = part;
}

Id Locals::declare(Id type, const Instruction& like, const VariableUse& use) {
    const PartId index = parts_.add({});
    define(index, type, like, use);
    return pointerTo(index);
}

Id Locals::pointerTo(PartId index) {
    Id& pointer = parts_[index].pointer;
    if (pointer == none) pointer = module_.add({.op = Op::Variable, .detail = index});
    return pointer;
}

std::ranges::iota_view<Slot, Slot> Locals::slotsOf(Id pointer) const {
    if (isInMemory(pointer)) {
        const Slot slot = memory_.slotOf(pointer).value();
        return std::views::iota(slot, slot + 1);
    }
    const Part& part = parts_[module_[rootOf(module_, pointer)].part()];
    return std::views::iota(part.firstSlot, part.endSlot);
}

Id Locals::accessChain(const Instruction& chain) {
    if (isInMemory(chain[0])) return memory_.accessChain(chain);
    const Operands all = joined(copyOf(indicesOf(module_[chain[0]])), indicesOf(chain));
    Indices indices = all;
    PartId index = module_[rootOf(module_, chain[0])].part();
    for (; !indices.empty() && parts_[index].kind == Part::Kind::Split; indices = indices.subspan(1))
        index = parts_[index].firstChild + constantIndex(module_, indices[0].id()).value();
    if (indices.empty()) return pointerTo(index);
    const Operands operands = joined({pointerTo(index)}, indices);
    if (parts_[index].kind == Part::Kind::Variable) return memory_.accessChain(withOperands(chain, operands));
    return module_.add(draft(Op::AccessChain, none, operands));
}

Id Locals::read(PartId index) {
    const Part& part = parts_[index];
    switch (part.kind) {
        case Part::Kind::Value: {
            const Id value = slots_.read(part.firstSlot);
            return value != none ? value : undefinedValue(module_, part.type);
        }
        case Part::Kind::Variable: return memory_.load(draft(Op::Load, part.type, Operands{part.pointer}, part.flags));
        case Part::Kind::Split: break;
    }
    Operands children;
    for (uint32_t child = 0; child < module_.type(part.type).parts; ++child)
        children.push_back(read(part.firstChild + child));
    return builder_.compute(Op::CompositeConstruct, part.type, children);
}

void Locals::write(PartId index, Id value) {
    const Part& part = parts_[index];
    switch (part.kind) {
        case Part::Kind::Value:
            slots_.write(part.firstSlot, value);
            noteValue(part);
            break;
        case Part::Kind::Variable: memory_.store(draft(Op::Store, none, Operands{part.pointer, value})); break;
        case Part::Kind::Split:
            for (uint32_t child = 0; child < module_.type(part.type).parts; ++child)
                write(part.firstChild + child, builder_.extract(value, child, parts_[part.firstChild + child].flags));
    }
}

/// Of a vector or matrix. Only a vector's index can be a variable, or out of range.
Id Locals::readComponent(Id whole, Indices indices, Flags flags) {
    for (const Operand index : indices) {
        const Type& type = module_.typeOf(whole);
        const std::optional<uint32_t> known = constantIndex(module_, index.id());
        whole = known && *known < type.parts
                    ? builder_.extract(whole, *known, flags)
                    : builder_.compute(Op::VectorExtractDynamic, type.element, {whole, index}, flags, Effect::Reads);
    }
    return whole;
}

Id Locals::withComponent(Id whole, Indices indices, Id value, Flags flags) {
    const Id type = module_[whole].type;
    Operands operands = {value, whole};
    Id container = type;
    for (const Operand index : indices) {
        const std::optional<uint32_t> known = constantIndex(module_, index.id());
        if (!known || *known >= module_.type(container).parts) break;
        operands.push_back(literal(*known));
        container = module_.type(container).element;
    }
    if (operands.size() == 2 + indices.size()) return builder_.compute(Op::CompositeInsert, type, operands, flags);
    if (indices.size() == 1)
        return builder_.compute(Op::VectorInsertDynamic, type, {whole, value, indices[0]}, flags, Effect::Reads);
    const Id column = withComponent(readComponent(whole, indices.first(1), flags), indices.subspan(1), value, flags);
    return withComponent(whole, indices.first(1), column, flags);
}

Id Locals::load(const Instruction& load) {
    if (isInMemory(load[0])) return memory_.load(load);
    const Id whole = read(module_[rootOf(module_, load[0])].part());
    const Id value = readComponent(whole, indicesOf(module_[load[0]]), load.flags & Flags{Flag::Relaxed});
    return builder_.inPlaceOf(value, load.flags);
}

void Locals::store(const Instruction& store) {
    if (isInMemory(store[0])) return memory_.store(store);
    const PartId index = module_[rootOf(module_, store[0])].part();
    const Indices indices = indicesOf(module_[store[0]]);
    write(index, indices.empty() ? store[1] : withComponent(read(index), indices, store[1], parts_[index].flags));
}

void Locals::noteValue(const Part& part) {
    if (part.name == none && part.note == none) return;
    const Id value = slots_.read(part.firstSlot);
    if (value == none) return;
    if (Instruction& named = module_[value]; named.origin == none && !named.has(Flag::Global)) named.origin = part.name;
    if (part.note == none) return;
    const Id note = builder_.append(module_[part.note]);
    module_[note].first[notedOperand] = value;
}

void Locals::noteChange(Slot slot) {
    noteValue(parts_[slots_.kindOf(slot).part]);
}

void Locals::describePart(PartId index, const Instruction& note) {
    Operands operands = copyOf(note.operands());
    Part& part = parts_[index];
    switch (part.kind) {
        case Part::Kind::Value:
            operands[1] = literal(spv::DebugOp::DebugValue);
            part.note = module_.add(withOperands(note, operands));
            noteValue(part);
            break;
        case Part::Kind::Variable: describe(note, part.pointer); break;
        case Part::Kind::Split:
            operands.push_back({});
            for (uint32_t child = 0; child < module_.type(part.type).parts; ++child) {
                operands.back() = indexConstant(module_, child);
                describePart(part.firstChild + child, withOperands(note, operands));
            }
    }
}

void Locals::describe(const Instruction& note, Id pointer) {
    // Only a whole variable or parameter can be declared.
    if (module_[pointer].op != Op::Variable && module_[pointer].op != Op::FunctionParameter) return;
    if (!isInMemory(pointer)) return describePart(module_[pointer].part(), note);
    const Id copy = builder_.append(note);
    module_[copy].first[notedOperand] = pointer;
}

}  // namespace shaderkiln::opt
