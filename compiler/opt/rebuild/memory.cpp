#include "compiler/opt/rebuild/memory.hpp"

#include <algorithm>

#include "compiler/opt/analysis/copies.hpp"
#include "compiler/opt/ir/constants.hpp"
#include "compiler/opt/ir/pointers.hpp"
#include "compiler/opt/settings/limits.hpp"

namespace shaderkiln::opt {
namespace {

constexpr Flags aliasingFlags = {Flag::AliasedPointer, Flag::RestrictPointer};

/// Two constants may differ in their types alone.
bool isSameIndex(const Module& module, Id one, Id other) {
    const std::optional<uint32_t> known = constantIndex(module, one);
    return one == other || (known && known == constantIndex(module, other));
}

size_t sharedIndices(const Module& module, std::span<const Operand> one, std::span<const Operand> other) {
    const auto isSame = [&](Operand first, Operand second) { return isSameIndex(module, first.id(), second.id()); };
    return static_cast<size_t>(std::ranges::mismatch(one, other, isSame).in1 - one.begin());
}

}  // namespace

Memory::Memory(Builder& builder, Slots& slots, std::vector<Id>& variables)
    : builder_(builder), module_(builder.module), slots_(slots), variables_(variables) {
    const std::array first = {slots.add({}), slots.add({})};
    SHADERKILN_CHECK(first[0] == invocationSlot && first[1] == buffersSlot);
}

Id Memory::addVariable(Id type, const Instruction& like, bool escapes) {
    const Operands operands = {literal(StorageClass::Function)};
    Instruction variable = draft(Op::Variable, module_.pointerType(StorageClass::Function, type), operands);
    variable.flags = like.flags - aliasingFlags - Flags{Flag::Global, Flag::ReadOnly};
    // SPV_KHR_physical_storage_buffer wants one of the two on each variable that holds references.
    if (module_.type(module_.innermost(type)).isReference())
        variable.flags.add(like.has(Flag::RestrictPointer) ? Flag::RestrictPointer : Flag::AliasedPointer);
    variable.origin = like.origin;
    variable.detail = escapes || !builder_.runs(Pass::Forward) ? invocationSlot : slots_.add({});
    return variables_.emplace_back(module_.add(variable));
}

std::optional<Slot> Memory::slotOf(Id pointer) const {
    const Space space = spaceOf(module_, pointer);
    if (space == Space::Other) return std::nullopt;
    if (space == Space::Buffers) return buffersSlot;
    const Instruction& root = module_[rootOf(module_, pointer)];
    return root.op == Op::Variable ? root.slot() : invocationSlot;
}

void Memory::clobberAll() {
    slots_.clobber(invocationSlot);
    slots_.clobber(buffersSlot);
}

Id Memory::accessChain(const Instruction& chain) {
    const Instruction& base = module_[chain[0]];
    const Type& baseType = module_.type(base.type);
    Flags flags = (chain.flags - memoryFlags) | (base.flags & (memoryFlags | Flags{Flag::NonUniform}));
    Id type = baseType.element;
    for (const Operand index : indicesOf(chain)) {
        if (module_.type(type).within.empty()) break;
        const uint32_t position = constantIndex(module_, index.id()).value_or(0);
        flags |= module_.type(type).flagsOfMember(position) & memoryFlags;
        type = module_.partType(type, position);
    }

    Operands operands =
        joined(base.op == Op::AccessChain ? copyOf(base.operands()) : Operands{chain[0]}, indicesOf(chain));
    // An index may not be a negative constant, even in code that never runs. A copy is none.
    for (Operand& index : std::span(operands).subspan(1)) {
        if (const Instruction& value = module_[index.id()];
            value.op == Op::Constant && !constantIndex(module_, index.id()))
            index = builder_.share(draft(Op::CopyObject, value.type, Operands{index}));
    }
    Instruction whole = withOperands(chain, operands);
    whole.flags = flags;
    // A private variable may have become a local one.
    if (const Type& given = module_.type(chain.type); given.storage != baseType.storage)
        whole.type = module_.pointerType(baseType.storage, given.element);
    return builder_.share(whole);
}

Id Memory::pointInto(Id base, Indices indices) {
    if (indices.empty()) return base;
    const Type& pointer = module_.typeOf(base);
    Id type = pointer.element;
    for (const Operand index : indices) type = module_.partType(type, constantIndex(module_, index.id()).value_or(0));
    return accessChain(draft(Op::AccessChain, module_.pointerType(pointer.storage, type), joined({base}, indices)));
}

Id Memory::pointAlong(Id base, Indices literals) {
    Operands indices;
    for (const Operand index : literals) indices.push_back(indexConstant(module_, index.word));
    return pointInto(base, indices);
}

/// For a load or a store: `Reads` if only this invocation changes the place between barriers.
Effect Memory::effectOfAccess(const Instruction& access) const {
    const Instruction& pointer = module_[access[0]];
    const Flags flags = pointer.flags | module_.type(module_.type(pointer.type).element).within;
    const uint32_t mask = accessMaskOf(access);
    if (flags.has(Flag::Volatile) || (mask & spv::MemoryAccess::Volatile) != 0) return Effect::Writes;
    if (flags.has(Flag::Coherent) || (mask & spv::MemoryAccess::NonPrivatePointer) != 0) return Effect::Watches;
    return flags.has(Flag::ReadOnly) || spaceOf(module_, access[0]) != Space::Other ? Effect::Reads : Effect::Watches;
}

bool Memory::areDisjoint(Id one, Id other) const {
    const Id root = rootOf(module_, one);
    const bool isBuffer = spaceOf(module_, one) == Space::Buffers;
    if (const Id otherRoot = rootOf(module_, other); root != otherRoot)
        return !isBuffer && module_[root].op == Op::Variable && module_[otherRoot].op == Op::Variable;
    const Indices first = indicesOf(module_[one]);
    const Indices second = indicesOf(module_[other]);
    const size_t fork = sharedIndices(module_, first, second);
    if (fork == first.size() || fork == second.size()) return false;
    // Two elements of an array of descriptors may be one buffer.
    const bool choosesBuffer =
        isBuffer && fork == 0 && module_.type(module_.typeOf(root).element).is(Type::Kind::Array);
    return !choosesBuffer && constantIndex(module_, first[fork].id()) && constantIndex(module_, second[fork].id());
}

/// Goes back past the stores to other places.
Id Memory::stateBefore(Id pointer, Id state) const {
    for (int step = 0; step < limits::lookBack; ++step) {
        const Instruction& store = module_[state];
        if (store.op != Op::Store || !areDisjoint(pointer, store[0])) break;
        state = store.memoryState();
    }
    return state;
}

Id Memory::inLayoutOf(Id type, Id value) {
    if (module_[value].type == type) return value;
    if (module_.hasSpirv(4)) return builder_.compute(Op::CopyLogical, type, {value});
    Operands parts;
    for (uint32_t index = 0; index < module_.type(type).parts; ++index)
        parts.push_back(inLayoutOf(module_.partType(type, index), builder_.extract(value, index)));
    return builder_.compute(Op::CompositeConstruct, type, parts);
}

Id Memory::loadAs(Id type, Id pointer, Flags flags) {
    return inLayoutOf(type, load(draft(Op::Load, module_.typeOf(pointer).element, Operands{pointer}, flags)));
}

Id Memory::tableFor(Id constant) {
    Id& table = tables_[constant];
    if (table != none) return table;
    const Id type = module_.pointerType(StorageClass::Function, module_[constant].type);
    const Operands operands = {literal(StorageClass::Function), constant};
    return table = variables_.emplace_back(module_.add(draft(Op::Variable, type, operands, {Flag::ReadOnly})));
}

std::optional<Memory::Original> Memory::originalOf(Id value, Slot copy) {
    const std::optional<LoadedPart> source = findLoadedPart(module_, value);
    if (!source) return std::nullopt;
    const Instruction& loaded = module_[source->load];
    // Memory operands would have to be worked out anew for each part.
    if (loaded.effect != Effect::Reads || loaded.count > 1) return std::nullopt;
    // A younger variable may go out of scope first, and then its state is no longer followed.
    if (slotOf(loaded[0]) > std::max(copy, buffersSlot)) return std::nullopt;
    return Original{pointAlong(loaded[0], source->path), loaded.memoryState()};
}

/// What a load finds, if the store has written all of it. A part of a copy is read from the original, if that is still
/// the same, and then perhaps no load needs the copy.
Id Memory::forwardFrom(Id store, const Instruction& load) {
    const Id target = module_[store][0];
    const Id value = module_[store][1];
    const Indices written = indicesOf(module_[target]);
    const Indices wanted = indicesOf(module_[load[0]]);
    if (rootOf(module_, target) != rootOf(module_, load[0])) return none;
    if (sharedIndices(module_, written, wanted) != written.size()) return none;
    const Indices rest = wanted.subspan(written.size());
    if (rest.empty()) return value;

    if (const auto known = originals_.find(store); known != originals_.end()) {
        const auto [original, state] = known->second;
        const bool isUnchanged =
            module_[original].has(Flag::ReadOnly) || stateBefore(original, slots_.read(*slotOf(original))) == state;
        // Vulkan, "Push Constant Interface": the original's indices must be dynamically uniform. The copy's need not.
        const bool mayBeIndexed =
            module_.typeOf(original).storage != StorageClass::PushConstant || areConstants(module_, rest);
        if (isUnchanged && mayBeIndexed) return loadAs(load.type, pointInto(original, rest), load.flags & valueFlags);
    }
    // Taking a vector apart needs arithmetic, which a type in a buffer or an output may lack.
    if (module_.typeOf(value).is(Type::Kind::Vector) && !module_.typeOf(value).hasArithmetic()) return none;
    Id part = value;
    for (size_t step = 0; step < rest.size(); ++step) {
        const std::optional<uint32_t> index = constantIndex(module_, rest[step].id());
        if (!index || *index >= module_.typeOf(part).parts) {
            // A type with a layout is not for a local variable.
            if (!isConstant(module_[part]) || spaceOf(module_, target) == Space::Buffers) return none;
            return loadAs(load.type, pointInto(tableFor(part), rest.subspan(step)), load.flags & valueFlags);
        }
        part = builder_.extract(part, *index, load.flags & Flags{Flag::Relaxed});
    }
    return part;
}

/// An input vector is loaded once, however its components are read.
Id Memory::loadThroughVector(const Instruction& load) {
    const Instruction& chain = module_[load[0]];
    if (indicesOf(chain).size() != 1 || module_.type(chain.type).storage != StorageClass::Input) return none;
    const Id type = module_.typeOf(chain[0]).element;
    const Type& vector = module_.type(type);
    const std::optional<uint32_t> index = constantIndex(module_, chain[1]);
    if (!vector.is(Type::Kind::Vector) || !vector.hasArithmetic() || !index || *index >= vector.parts) return none;
    return builder_.extract(loadAs(type, chain[0], load.flags & Flags{Flag::Relaxed}), *index, load.flags & valueFlags);
}

Id Memory::loadPart(const Instruction& extract) {
    const Instruction& whole = module_[extract[0]];
    if (whole.op != Op::Load || whole.effect != Effect::Reads || !module_[whole[0]].has(Flag::ReadOnly)) return none;
    if (!builder_.runs(Pass::Forward)) return none;
    return loadAs(extract.type, pointAlong(whole[0], extract.operands().subspan(1)), extract.flags & valueFlags);
}

Id Memory::load(const Instruction& load) {
    const Instruction& pointer = module_[load[0]];
    Instruction wanted = load;
    if (module_.type(load.type).is(Type::Kind::Handle) && spaceOf(module_, load[0]) == Space::Other) {
        // An image's memory qualifiers are about its texels. The descriptor never changes.
        wanted.effect = Effect::Reads;
        wanted.flags |= Flags{Flag::Handle} | (pointer.flags & Flags{Flag::NonUniform});
        return builder_.share(wanted);
    }
    wanted.effect = effectOfAccess(load);
    if (wanted.effect != Effect::Reads || !builder_.runs(Pass::Forward)) return builder_.append(wanted);
    if (const Id component = loadThroughVector(load)) return component;
    if (pointer.has(Flag::ReadOnly)) return builder_.share(wanted);

    const Id state = stateBefore(load[0], slots_.read(*slotOf(load[0])));
    wanted.detail = state;
    const Id known = module_[state].op == Op::Store ? forwardFrom(state, load) : none;
    return known != none ? builder_.inPlaceOf(known, load.flags) : builder_.share(wanted);
}

void Memory::store(const Instruction& store) {
    Instruction wanted = store;
    wanted.effect = Effect::Writes;
    const std::optional<Slot> slot = slotOf(store[0]);
    if (effectOfAccess(store) != Effect::Reads || !slot || !builder_.runs(Pass::Forward)) {
        builder_.append(wanted);
        if (slot) slots_.clobber(*slot);
        return;
    }
    if (module_[store[1]].op == Op::Undef && isPrivateVariable(module_[rootOf(module_, store[0])])) return;
    const bool isIndexable = module_.typeOf(store[1]).isAggregate() || module_.typeOf(store[1]).is(Type::Kind::Matrix);
    const std::optional<Original> original =
        isIndexable && slot != buffersSlot ? originalOf(store[1], *slot) : std::nullopt;

    wanted.detail = slots_.read(*slot);
    const Id previous = stateBefore(store[0], wanted.memoryState());
    // Nothing has seen the earlier value. Without an effect, its store is swept away.
    if (module_[previous].op == Op::Store && module_[previous][0] == store[0] && builder_.isQuietSince(previous))
        module_[previous].effect = Effect::None;
    const Id id = builder_.append(wanted);
    slots_.write(*slot, id);
    if (original) originals_[id] = *original;
}

}  // namespace shaderkiln::opt
