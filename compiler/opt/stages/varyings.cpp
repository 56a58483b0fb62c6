#include "compiler/opt/stages/varyings.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "compiler/opt/ir/constants.hpp"
#include "compiler/opt/ir/pointers.hpp"

namespace shaderkiln::opt {
namespace {

class VaryingFinder {
public:
    explicit VaryingFinder(const Module& module) : module_(module) {}

    std::vector<Varying> run() {
        for (const Id id : module_.globals) {
            if (module_[id].op == Op::Variable) declare(id);
        }
        for (const Function& function : module_.functions) scan(function.body);
        return std::move(varyings_);
    }

private:
    using Decoration = spv::Decoration;

    /// The first operand, or 0 if there is none. A decoration of any member counts too, and the first member's first.
    std::optional<uint32_t> decorationOf(Id subject, Decoration kind) const {
        for (const auto& entry : module_.annotationsOf(module_[subject].origin)) {
            const Instruction& annotation = module_[entry.second];
            if (annotation.op != Op::Decorate && annotation.op != Op::MemberDecorate) continue;
            const size_t position = annotation.op == Op::Decorate ? 1 : 2;
            if (annotation.as<Decoration>(position) == kind)
                return annotation.count > position + 1 ? annotation.word(position + 1) : 0;
        }
        return std::nullopt;
    }

    /// A type that the module may only load and store cannot be a private variable's.
    bool canBePrivate(Id id) const {
        const Type& type = module_.type(id);
        if (type.is(Type::Kind::Array)) return canBePrivate(type.element);
        if (!type.is(Type::Kind::Struct)) return type.hasArithmetic();
        return std::ranges::all_of(module_[id].operands(), [&](Operand member) { return canBePrivate(member.id()); });
    }

    /// The declaration of a type or of an array's length, with those that it refers to and its members' places.
    void addLayout(Id id, std::vector<uint32_t>& layout) const {
        layout.insert(layout.end(), {static_cast<uint32_t>(module_[id].op), module_[id].count});
        // A reference may lead back to its own type.
        if (module_.type(id).is(Type::Kind::Pointer)) return;
        for (const Operand operand : module_[id].operands())
            operand.isId ? addLayout(operand.id(), layout) : layout.push_back(operand.word);
        for (const auto& entry : module_.annotationsOf(module_[id].origin)) {
            const Instruction& annotation = module_[entry.second];
            if (annotation.op != Op::MemberDecorate) continue;
            if (annotation.as<Decoration>(2) == Decoration::Location ||
                annotation.as<Decoration>(2) == Decoration::Component)
                layout.insert(layout.end(), {annotation.word(1), annotation.word(2), annotation.word(3)});
        }
    }

    /// Vulkan, "Interface Matching": the outermost array of these is not counted.
    bool isArrayedByStage(bool isOutput) const {
        using enum spv::ExecutionModel;
        const auto model = module_[module_.entryPointListing].as<spv::ExecutionModel>(0);
        return model == TessellationControl ||
               (isOutput ? model == MeshEXT || model == MeshNV : model == TessellationEvaluation || model == Geometry);
    }

    void declare(Id id) {
        const Instruction& variable = module_[id];
        const auto storage = variable.as<StorageClass>(0);
        if (storage != StorageClass::Input && storage != StorageClass::Output) return;
        const Id type = module_.type(variable.type).element;
        const Id innermost = module_.innermost(type);
        const auto find = [&](Decoration kind) {
            const std::optional<uint32_t> own = decorationOf(id, kind);
            return own ? own : decorationOf(innermost, kind);
        };
        const std::optional<uint32_t> location = find(Decoration::Location);
        if (!location) return;

        // Transform feedback captures what has an offset. Merely declaring a `sample` input shades each sample, and a
        // geometry shader may pass an input on without any code.
        const bool isOutput = storage == StorageClass::Output;
        const bool isPinned = find(isOutput ? Decoration::Offset : Decoration::Sample) ||
                              find(Decoration::PassthroughNV) || variable.count > 1 || !canBePrivate(type);
        Varying whole{{*location, find(Decoration::Component).value_or(0)}, id, type, isOutput, isPinned};
        const bool isArrayed =
            find(Decoration::PerVertexKHR) || (isArrayedByStage(isOutput) && !find(Decoration::Patch));
        addLayout(isArrayed && innermost != type ? module_.type(type).element : type, whole.layout);
        const bool isBlock = decorationOf(innermost, Decoration::Block).has_value();
        Parts& parts = parts_[id] = {.first = varyings_.size(), .isSplit = isBlock && innermost == type};
        // Other invocations see a shared output, and a private variable should not have a block's type.
        parts.isPinnedByLoads = isOutput && (variable.has(Flag::Coherent) || (isBlock && !parts.isSplit));
        for (; parts.count < (parts.isSplit ? module_[type].count : 1); ++parts.count) {
            Varying& varying = varyings_.emplace_back(whole);
            if (!parts.isSplit) continue;
            varying.key.member = parts.count;
            varying.type = module_.partType(type, parts.count);
        }
    }

    void scan(BlockId block) {
        for (const Id id : module_.block(block).code) {
            const Instruction& instruction = module_[id];
            if (isConstruct(instruction.op)) {
                for (const BlockId arm : module_.armsOf(instruction)) scan(arm);
            } else if (instruction.effect != Effect::Note) {
                for (size_t index = 0; index < instruction.count; ++index) {
                    if (instruction.first[index].isId) noteUse(id, index);
                }
            }
        }
    }

    void noteUse(Id id, size_t index) {
        const Instruction& user = module_[id];
        const Id pointer = user[index];
        const auto found = parts_.find(rootOf(module_, pointer));
        if (found == parts_.end()) return;
        const auto& [variable, parts] = *found;

        // The first access chain says which member of a block is meant.
        Id first = pointer == variable ? id : pointer;
        while (first != id && module_[first][0] != variable) first = module_[first][0];
        const Instruction& chain = module_[first];
        const bool namesMember = chain.op == Op::AccessChain && chain.count > 1;
        const bool isAccess = index == 0 && (user.op == Op::Load || user.op == Op::Store || user.op == Op::AccessChain);
        if (!isAccess || (parts.isSplit && !namesMember) || (user.op == Op::Load && parts.isPinnedByLoads)) {
            for (size_t part = 0; part < parts.count; ++part) varyings_[parts.first + part].isPinned = true;
            return;
        }

        Varying& varying = varyings_[parts.first + (parts.isSplit ? *constantIndex(module_, chain[1]) : 0)];
        if (pointer == variable) varying.users.push_back(id);
        varying.isRead |= user.op == Op::Load;
        if (user.op != Op::Store) return;
        const bool isWholeConstant = isConstant(module_[user[1]]) && module_[user[1]].type == varying.type;
        const bool agrees = !std::exchange(varying.isWritten, true) || varying.constant == user[1];
        varying.constant = isWholeConstant && agrees ? user[1] : none;
    }

    /// The varyings of one variable.
    struct Parts {
        size_t first = 0;
        uint32_t count = 0;
        bool isSplit = false;
        bool isPinnedByLoads = false;
    };

    const Module& module_;
    std::vector<Varying> varyings_;
    std::map<Id, Parts> parts_;
};

}  // namespace

std::vector<Varying> findVaryings(const Module& module) {
    return VaryingFinder(module).run();
}

}  // namespace shaderkiln::opt
