#include <set>

#include "compiler/link/rewrites.hpp"

namespace shaderkiln {
namespace {

bool holds(const Type& type, TypeKind kind) {
    return type.innermost().is(kind);
}

bool isCombination(const Expr& expr) {
    return expr.is(ExprKind::Construct) && expr.type->is(TypeKind::CombinedSampler) && expr.operands.size() == 2;
}

class SamplerCombiner {
public:
    SamplerCombiner(Workspace& workspace, Shader& shader) : workspace_(workspace), shader_(shader) {}

    void run() {
        findShadowTextures();
        forEachExprOfShader([&](Expr& expr) { rewrite(expr); });
        std::erase_if(shader_.globals, [](const Variable* global) { return holds(*global->type, TypeKind::Sampler); });
        for (Variable* global : shader_.globals) retype(*global);
        for (const Shader::Item& item : shader_.items) {
            Function* const* function = std::get_if<Function*>(&item);
            if (!function) continue;
            (*function)->parameters = withoutSamplers((*function)->parameters);
            for (Variable* parameter : (*function)->parameters) retype(*parameter);
        }
    }

private:
    template <typename Visit>
    void forEachExprOfShader(Visit visit) const {
        for (const Shader::Item& item : shader_.items) forEachExprIn(codeOf(item), visit);
    }

    /// Null for what is no variable and no part of one.
    static const Variable* textureOf(const Expr& expr) {
        const Variable* root = rootVariable(expr);
        return root ? &root->canonical() : nullptr;
    }

    /// A texture's one type must serve all its uses, so arguments and parameters have to agree on comparing depths.
    void findShadowTextures() {
        std::multimap<const Variable*, const Variable*> partners;
        std::vector<const Variable*> pending;
        forEachExprOfShader([&](const Expr& expr) {
            if (isCombination(expr) && expr.type->shape.shadow) pending.push_back(textureOf(expr.operand()));
            for (size_t index = 0; expr.is(ExprKind::Call) && index < expr.operands.size(); ++index) {
                if (!holds(*expr.operand(index).type, TypeKind::Texture)) continue;
                const Variable* parameter = expr.function()->definition().parameters[index];
                partners.emplace(parameter, textureOf(expr.operand(index)));
                partners.emplace(textureOf(expr.operand(index)), parameter);
            }
        });
        while (!pending.empty()) {
            const Variable* texture = pending.back();
            pending.pop_back();
            if (!shadows_.insert(texture).second) continue;
            for (auto [partner, end] = partners.equal_range(texture); partner != end; ++partner) {
                pending.push_back(partner->second);
            }
        }
    }

    const Type* combinedType(const Type& type, bool shadow) {
        Type combined = type;
        if (type.isArray()) {
            combined.element = combinedType(*type.element, shadow);
        } else {
            combined.shape.kind = TypeKind::CombinedSampler;
            combined.shape.shadow = shadow;
        }
        return workspace_.arena.make(combined);
    }

    void retype(Variable& variable) {
        if (!holds(*variable.type, TypeKind::Texture)) return;
        if (variable.qualifiers.has(Flag::DescriptorHeap)) {
            workspace_.diagnostics.error(variable.loc, Diag::Unsupported,
                                         "a texture in a descriptor heap cannot become a combined sampler");
        }
        variable.holdsDepth = false;
        variable.type = combinedType(*variable.type, shadows_.contains(&variable));
    }

    template <typename Node>
    std::span<Node*> withoutSamplers(std::span<Node*> nodes) {
        std::vector<Node*> kept(nodes.begin(), nodes.end());
        std::erase_if(kept, [](const Node* node) { return holds(*node->type, TypeKind::Sampler); });
        return workspace_.arena.copy(kept);
    }

    void rewrite(Expr& expr) {
        if (isCombination(expr)) {
            const Expr& texture = expr.operand();
            if (shadows_.contains(textureOf(texture)) != expr.type->shape.shadow) {
                workspace_.diagnostics.error(
                    expr.loc, Diag::Unsupported,
                    "a texture that is read both with and without a depth comparison cannot become a combined sampler");
            }
            const bool isNonUniform = expr.isNonUniform;
            expr = texture;
            expr.isNonUniform |= isNonUniform;
        }
        if (expr.is(ExprKind::Call) && expr.function()->definition().body)
            expr.operands = withoutSamplers(expr.operands);
        if (!holds(*expr.type, TypeKind::Texture)) return;
        if (expr.is(ExprKind::Member)) {
            workspace_.diagnostics.error(expr.loc, Diag::Unsupported,
                                         "a texture in a structure cannot become a combined sampler");
        }
        expr.type = combinedType(*expr.type, shadows_.contains(textureOf(expr)));
    }

    Workspace& workspace_;
    Shader& shader_;
    std::set<const Variable*> shadows_;
};

}  // namespace

void combineSamplers(Workspace& workspace, Shader& shader) {
    SamplerCombiner(workspace, shader).run();
}

}  // namespace shaderkiln
