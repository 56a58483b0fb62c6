#include <unordered_map>

#include "compiler/link/link.hpp"

namespace shaderkiln {
namespace {

bool isCounter(const Type& type) {
    return type.innermost().is(TypeKind::AtomicCounter);
}

bool isLoose(const Variable& variable) {
    const Type& inner = variable.type->innermost();
    const bool isDescriptor = inner.isOpaque() || inner.is(TypeKind::Block) || inner.is(TypeKind::SpirvType);
    return variable.qualifiers.storage == Storage::Uniform && (!isDescriptor || isCounter(inner));
}

const Type* withoutCounters(Arena& arena, const Type* type) {
    if (!isCounter(*type)) return type;
    return type->isArray() ? arrayType(arena, withoutCounters(arena, type->element), *type->size)
                           : numericType(Scalar::Uint);
}

/// Gives a block the storage that the options name for it.
void overrideStorage(Workspace& workspace, Variable& block) {
    const auto& overrides = workspace.options.relaxedRules.storageByBlock;
    const auto found = overrides.find(std::string(block.interfaceName().text()));
    if (found == overrides.end()) return;
    const BlockStorage wanted = found->second;
    if ((wanted != BlockStorage::Buffer && block.written) ||
        (wanted == BlockStorage::PushConstant && block.type->isArray())) {
        workspace.diagnostics.error(block.loc, Diag::Block,
                                    "'{}' is {}, so it cannot have the storage that the options give it",
                                    block.interfaceName(), block.written ? "written" : "an array");
        return;
    }
    const auto apply = [&](Qualifiers& qualifiers) {
        qualifiers.storage = wanted == BlockStorage::Buffer ? Storage::Buffer : Storage::Uniform;
        if (wanted == BlockStorage::Uniform && qualifiers.packing == Packing::Std430)
            qualifiers.packing = Packing::Std140;
        if (wanted == BlockStorage::PushConstant && qualifiers.packing == Packing::Std140)
            qualifiers.packing = Packing::Std430;
    };
    Record& record = *block.type->innermost().record;
    for (Member& member : record.members) apply(member.qualifiers);
    for (Qualifiers* qualifiers : {&record.qualifiers, &block.qualifiers}) {
        apply(*qualifiers);
        qualifiers->flags.remove(Flag::PushConstant);
        if (wanted != BlockStorage::PushConstant) continue;
        qualifiers->flags.add(Flag::PushConstant);
        qualifiers->layout.clear(LayoutKey::Set);
        qualifiers->layout.clear(LayoutKey::Binding);
    }
    const bool lacksBinding = wanted != BlockStorage::PushConstant && !block.qualifiers.has(LayoutKey::Binding);
    if (lacksBinding && !workspace.options.autoMapBindings) block.qualifiers.layout.set(LayoutKey::Binding, 0);
}

class Gatherer {
public:
    explicit Gatherer(Workspace& workspace) : workspace_(workspace), arena_(workspace.arena) {}

    void collect(const Variable& uniform);
    /// Once all stages have been collected.
    void replaceIn(Shader& shader);

private:
    struct Block {
        Qualifiers qualifiers;
        std::vector<Member> members;
        std::map<uint32_t, uint32_t> positions;  ///< By name.
        const Type* type = nullptr;
    };

    /// Where a uniform has gone.
    struct Home {
        Variable* block = nullptr;
        uint32_t member = 0;
    };

    std::string blockNameOf(const Variable& uniform) const;
    Qualifiers blockQualifiersOf(const Variable& uniform) const;
    Variable* instantiate(const std::string& name, SourceLoc loc);
    void redirect(Expr& use, const Home& home);

    Workspace& workspace_;
    Arena& arena_;
    std::map<std::string, Block> blocks_;
};

std::string Gatherer::blockNameOf(const Variable& uniform) const {
    const RelaxedRules& rules = workspace_.options.relaxedRules;
    if (!isCounter(*uniform.type)) return rules.uniforms.name;
    return formatText("{}_{}", rules.counters.name, uniform.qualifiers.layout[LayoutKey::Binding]);
}

Qualifiers Gatherer::blockQualifiersOf(const Variable& uniform) const {
    const RelaxedRules& rules = workspace_.options.relaxedRules;
    const bool holdsCounters = isCounter(*uniform.type);
    Qualifiers qualifiers{.storage = holdsCounters ? Storage::Buffer : Storage::Uniform,
                          .packing = holdsCounters ? Packing::Std430 : Packing::Std140,
                          .order = MatrixOrder::ColumnMajor};
    const GatheredBlock& given = holdsCounters ? rules.counters : rules.uniforms;
    const std::optional<uint32_t> binding =
        holdsCounters ? uniform.qualifiers.layout.find(LayoutKey::Binding) : given.binding;
    if (binding || !workspace_.options.autoMapBindings) qualifiers.layout.set(LayoutKey::Binding, binding.value_or(0));
    if (given.set) qualifiers.layout.set(LayoutKey::Set, *given.set);
    return qualifiers;
}

void Gatherer::collect(const Variable& uniform) {
    Block& block = blocks_[blockNameOf(uniform)];
    if (block.members.empty()) block.qualifiers = blockQualifiersOf(uniform);
    Member member{.name = uniform.name,
                  .loc = uniform.loc,
                  .type = withoutCounters(arena_, uniform.type),
                  .qualifiers = {.storage = block.qualifiers.storage,
                                 .precision = uniform.qualifiers.precision,
                                 .packing = block.qualifiers.packing}};
    if (isCounter(*uniform.type)) {
        member.qualifiers.flags = {Flag::Coherent, Flag::Volatile};
        member.qualifiers.layout.inherit(LayoutKey::Offset, uniform.qualifiers.layout);
    }
    const auto [position, isNew] = block.positions.try_emplace(uniform.name.id(), block.members.size());
    if (isNew) {
        block.members.push_back(member);
    } else if (const Member& earlier = block.members[position->second];
               !sameType(*earlier.type, *member.type, TypeMatch::AcrossUnits)) {
        workspace_.diagnostics.fatal(uniform.loc, Diag::StageMismatch, "'{}' is {} here, but {} in an earlier stage",
                                     uniform.name, *member.type, *earlier.type);
    }
}

Variable* Gatherer::instantiate(const std::string& name, SourceLoc loc) {
    Block& block = blocks_.at(name);
    if (!block.type) {
        Record* record = arena_.make(Record{.name = workspace_.names.intern(arena_.copyText(name)),
                                            .loc = loc,
                                            .members = arena_.copy(block.members),
                                            .qualifiers = block.qualifiers});
        record->summarize(arena_);
        block.type = arena_.make(Type{.shape = {TypeKind::Block}, .record = record});
    }
    return arena_.make(Variable{.loc = loc, .type = block.type, .qualifiers = block.qualifiers});
}

void Gatherer::redirect(Expr& use, const Home& home) {
    Expr* block = arena_.make(Expr{.kind = ExprKind::Variable,
                                   .loc = use.loc,
                                   .range = use.range,
                                   .type = home.block->type,
                                   .payload = home.block});
    use.kind = ExprKind::Member;
    use.operands = arena_.copy(std::array{block});
    use.payload = home.member;
    home.block->used = true;
}

void Gatherer::replaceIn(Shader& shader) {
    std::map<std::string, Variable*> instances;
    std::unordered_map<const Variable*, Home> homes;
    std::vector<Variable*> globals;
    for (Variable* variable : shader.globals) {
        if (!isLoose(*variable)) {
            globals.push_back(variable);
            continue;
        }
        const std::string name = blockNameOf(*variable);
        Variable*& block = instances[name];
        if (!block) globals.push_back(block = instantiate(name, variable->loc));
        block->written = isCounter(*variable->type);
        homes[variable] = {block, blocks_.at(name).positions.at(variable->name.id())};
    }
    shader.globals = std::move(globals);
    for (const Shader::Item& item : shader.items) {
        forEachExprIn(codeOf(item), [&](Expr& expr) {
            expr.type = withoutCounters(arena_, expr.type);
            const auto home = expr.is(ExprKind::Variable) ? homes.find(&expr.variable()->canonical()) : homes.end();
            if (home != homes.end()) redirect(expr, home->second);
        });
    }
}

}  // namespace

void gatherLooseUniforms(Workspace& workspace, std::span<Shader* const> stages) {
    if (!workspace.options.relaxedRules.enabled || !workspace.options.target.isVulkan()) return;
    Gatherer gatherer(workspace);
    for (Shader* shader : stages) {
        extractOpaqueMembers(workspace, *shader);
        for (const Variable* variable : shader->globals) {
            if (isLoose(*variable)) gatherer.collect(*variable);
        }
    }
    for (Shader* shader : stages) {
        gatherer.replaceIn(*shader);
        for (Variable* variable : shader->globals) {
            if (variable->isBlock() && variable->qualifiers.isResource()) overrideStorage(workspace, *variable);
        }
    }
}

}  // namespace shaderkiln
