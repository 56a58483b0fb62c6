#pragma once

#include <functional>
#include <optional>
#include <string>

#include "compiler/opt/ir/constants.hpp"
#include "compiler/opt/ir/module.hpp"
#include "plugin/emit/translate/inexpressible.hpp"

namespace shaderkiln::lower {

using opt::BlockId;
using opt::Id;
using opt::Instruction;
using opt::literal;
using opt::none;
using opt::Operands;
using spv::Decoration;
using spv::Op;
using spv::StorageClass;
using Kind = opt::Type::Kind;

/// A pointer, as a variable or a parameter and the indices of all the access chains that lead on from there.
struct Path {
    Id root;
    Operands indices;
};

/// A module in the optimizer's representation, with the means to change it in place.
class Editor {
public:
    /// Throws `Inexpressible` for words that are no module.
    explicit Editor(std::span<const uint32_t> words);

    /// Without the declarations that nothing uses any more.
    std::vector<uint32_t> write() const;

    spv::ExecutionModel model() const { return module[module.entryPointListing].as<spv::ExecutionModel>(0); }
    std::vector<Id> variablesIn(StorageClass storage) const;
    Id pointeeOf(Id pointer) const { return module.typeOf(pointer).element; }
    Path pathOf(Id pointer) const;
    /// One step of an access chain.
    Id partType(Id composite, Id index) const;
    bool isStorageBuffer(Id pointer) const;
    bool calls(const Instruction& instruction, spv::Std450 function) const;

    /// Its first operand, or 0 if it has none.
    std::optional<uint32_t> decoration(Id subject, Decoration kind, std::optional<uint32_t> member = {}) const;
    void decorate(Id subject, Decoration kind, const Operands& values = {});
    /// Empty if it has none.
    std::string nameOf(Id subject, std::optional<uint32_t> member = {}) const;
    void setName(Id subject, std::string_view name, std::optional<uint32_t> member = {});
    /// Adds a name or a decoration, whose first operand is its subject.
    void annotate(Op op, const Operands& operands);
    /// Leaves it only its names.
    void removeDecorations(Id subject);

    Id addType(Op op, const Operands& operands);
    Id addVariable(StorageClass storage, Id type);
    Id uintType() { return module.scalarType(Scalar::Uint); }
    /// An integer, or a vector with that in each component.
    Id integer(Id type, uint32_t value);
    Id real(Id type, double value) { return uniformConstant(module, type, Value::ofReal(value)); }
    /// As many bools as the type has components.
    Id boolsFor(Id type);

    /// Visits the instructions of a block, and those of each construct's arms after the construct.
    void forEach(BlockId block, const std::function<void(Id)>& visit) const;
    void forEach(const std::function<void(Id)>& visit) const;

    /// Offers each instruction to `lower`, which may add code before it, and returns whether it stays.
    void rewrite(const std::function<bool(Id)>& lower);
    /// The same for one block, and the constructs in it.
    void rewrite(BlockId block, const std::function<bool(Id)>& lower);

    /// Has `addCode` add to the start of the entry point.
    void prepend(const std::function<void()>& addCode);

    // These add code, and so can only be called from `rewrite` or `prepend`.
    Id add(Op op, Id type, const Operands& operands);
    Id call(spv::Std450 function, Id type, const Operands& arguments);
    Id pointerTo(const Path& path);
    Id load(const Path& path) { return load(pointerTo(path)); }
    Id load(Id pointer) { return add(Op::Load, pointeeOf(pointer), {pointer}); }
    void store(const Path& path, Id value) { add(Op::Store, none, {pointerTo(path), value}); }
    Id extract(Id composite, uint32_t index);
    /// The same bits as a value of `type`.
    Id bitcast(Id type, Id value) { return module[value].type == type ? value : add(Op::Bitcast, type, {value}); }
    /// An `if` without an `else`, whose code `addCode` adds.
    void addIf(Id condition, const std::function<void()>& addCode);

    /// Makes an instruction a copy of `value`, so that its users need not change.
    void replace(Id id, Id value);

    opt::Module module;

private:
    Id annotationOf(Id subject, Op op, const Operands& start) const;

    opt::IdList* code_ = nullptr;
};

}  // namespace shaderkiln::lower
