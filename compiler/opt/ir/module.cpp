#include "compiler/opt/ir/module.hpp"

#include <algorithm>

namespace shaderkiln::opt {
namespace {

std::array<uint32_t, 3> keyOfType(const Instruction& type) {
    return {static_cast<uint32_t>(type.op), type.count > 0 ? type.word(0) : 0, type.count > 1 ? type.word(1) : 0};
}

}  // namespace

Module::Module() : types_{arena_.makeDefault<Type>()} {
    addBlocks(0);
}

Id Module::nextId() {
    if (end_.number() % pageSize == 0) pages_.push_back(arena_.allocate<Instruction>(pageSize));
    return end_++;
}

Id Module::reserve() {
    const Id id = nextId();
    std::construct_at(&(*this)[id]);
    return id;
}

Id Module::add(const Instruction& instruction) {
    const Id id = nextId();
    define(id, instruction);
    return id;
}

void Module::define(Id id, const Instruction& instruction) {
    constexpr size_t wordsBeforeOperands = 3;
    wordBudget.spend(wordsBeforeOperands + instruction.count);
    Operand* operands = arena_.allocate<Operand>(instruction.count);
    // A call of `memcpy` takes longer than copying a few.
    for (uint32_t index = 0; index < instruction.count; ++index)
        std::construct_at(operands + index, instruction.first[index]);
    std::construct_at(&(*this)[id], instruction)->first = operands;
}

BlockId Module::addBlocks(uint32_t arms) {
    const BlockId merge = endOfBlocks();
    const IdList empty{ArenaAllocator<Id>(arena_)};
    for (uint32_t index = 0; index <= arms; ++index) blocks_.add(arena_.make(Block{empty, empty}));
    block(merge).arms = arms;
    return merge;
}

Id Module::addConstruct(Instruction construct, BlockId merge) {
    construct.detail = merge;
    const Id id = add(construct);
    for (uint32_t index = 0; index <= block(merge).arms; ++index) block(merge + index).construct = id;
    return id;
}

const Instruction* Module::soleJumpOf(BlockId arm) const {
    const Id first = *std::ranges::find_if(block(arm).code, [&](Id id) { return (*this)[id].effect != Effect::Note; });
    return (*this)[first].op == jumpOp ? &(*this)[first] : nullptr;
}

bool Module::onlyJumpsTo(BlockId arm, BlockId target) const {
    const Instruction* jump = soleJumpOf(arm);
    return jump && jump->block() == target;
}

Id Module::addJump(BlockId target, LocationId location) {
    Operand edge = literal(block(target).edges++);
    return add({.op = jumpOp, .first = &edge, .count = 1, .detail = target, .location = location});
}

Id Module::partType(Id composite, uint32_t index) const {
    const Type& whole = type(composite);
    return whole.is(Type::Kind::Struct) ? (*this)[composite][index] : whole.element;
}

Id Module::partType(Id composite, std::span<const Operand> path) const {
    for (const Operand index : path) composite = partType(composite, index.word);
    return composite;
}

Id Module::innermost(Id id) const {
    while (type(id).is(Type::Kind::Array)) id = type(id).element;
    return id;
}

void Module::addType(Id id, const Type& decorated) {
    Instruction& declaration = (*this)[id];
    Type& description = *arena_.make(decorated);
    description.memberFlags = arena_.copy(decorated.memberFlags);
    describeType(*this, declaration, description);
    const bool isSimple = description.isScalarOrVector() || description.is(Type::Kind::Pointer);
    if (isSimple && !declaration.has(Flag::Decorated)) simpleTypes_.try_emplace(keyOfType(declaration), id);
    if (declaration.op == Op::TypeVoid) voidType = id;
    declaration.detail = Detail::ofPosition(types_.size());
    types_.push_back(&description);
}

Id Module::shareType(Op op, const Operands& operands) {
    const Instruction declaration = draft(op, none, operands, {Flag::Untyped});
    if (const auto known = simpleTypes_.find(keyOfType(declaration)); known != simpleTypes_.end()) return known->second;
    const Id id = addGlobal(declaration);
    addType(id, {});
    return id;
}

Id Module::pointerType(StorageClass storage, Id pointee) {
    return shareType(Op::TypePointer, {literal(storage), pointee});
}

Id Module::scalarType(Scalar scalar) {
    SHADERKILN_CHECK(scalar == Scalar::Bool || isInteger(scalar));
    if (scalar == Scalar::Bool) return shareType(Op::TypeBool, {});
    return shareType(Op::TypeInt, {literal(bitWidth(scalar)), literal(isSigned(scalar))});
}

Id Module::vectorType(Id component, uint32_t count) {
    return shareType(Op::TypeVector, {component, literal(count)});
}

Id Module::addGlobal(Instruction global) {
    global.flags.add(Flag::Global);
    return globals.emplace_back(add(global));
}

Id Module::share(const Instruction& global) {
    Instruction wanted = global;
    wanted.flags.add(Flag::Global);
    Id& id = sharedGlobals_.find(*this, wanted);
    if (id == none) id = addGlobal(wanted);
    return id;
}

void Module::offer(Id id) {
    Id& known = sharedGlobals_.find(*this, (*this)[id]);
    if (known == none) known = id;
}

void Module::setFunctions(std::vector<Function> all) {
    functions = std::move(all);
    for (uint32_t index = 0; index < functions.size(); ++index)
        (*this)[functions[index].id].detail = Detail::ofPosition(index);
}

std::span<const std::pair<Id, Id>> Module::annotationsOf(Id origin) const {
    if (origin == none) return {};
    return std::ranges::equal_range(annotations, origin, {}, &std::pair<Id, Id>::first);
}

}  // namespace shaderkiln::opt
