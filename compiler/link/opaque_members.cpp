#include <set>

#include "compiler/link/link.hpp"

namespace shaderkiln {
namespace {

constexpr size_t mostExtracted = 4096;

bool hidesOpaque(const Type& type) {
    return type.innermost().is(TypeKind::Struct) && containsOpaque(type);
}

class Extractor {
public:
    explicit Extractor(Workspace& workspace) : workspace_(workspace), arena_(workspace.arena) {}

    /// The variables that take the place of its opaque members.
    std::vector<Variable*> split(const Variable& whole);
    void redirect(Expr& expr);
    /// Leaves an `int` where each opaque member was, as glslang does, so that the offsets of the others agree.
    void emptyRecords();

private:
    /// An opaque member at any depth, and the way to it: "[1].albedo".
    struct Leaf {
        std::string path;
        const Member* member = nullptr;
    };

    void findLeaves(const Type& type, const std::string& path, std::vector<Leaf>& leaves);
    std::string pathTo(const Expr& access);
    Expr referenceTo(const Expr& access, const std::string& further);

    Workspace& workspace_;
    Arena& arena_;
    std::map<std::pair<const Variable*, std::string>, Variable*> parts_;
    std::set<Record*> records_;
};

void Extractor::findLeaves(const Type& type, const std::string& path, std::vector<Leaf>& leaves) {
    if (type.isArray()) {
        for (uint32_t index = 0; index < type.length(); ++index)
            findLeaves(*type.element, formatText("{}[{}]", path, index), leaves);
        return;
    }
    records_.insert(type.record);
    for (const Member& member : type.members()) {
        const std::string inner = formatText("{}.{}", path, member.name);
        if (member.type->innermost().isOpaque()) leaves.push_back({inner, &member});
        if (hidesOpaque(*member.type)) findLeaves(*member.type, inner, leaves);
    }
    if (leaves.size() > mostExtracted) {
        workspace_.diagnostics.fatal(type.record->loc, Diag::InputLimit, "a variable has more than {} opaque members",
                                     mostExtracted);
    }
}

std::vector<Variable*> Extractor::split(const Variable& whole) {
    std::vector<Leaf> leaves;
    findLeaves(*whole.type, "", leaves);
    std::vector<Variable*> parts;
    for (const Leaf& leaf : leaves) {
        Variable part{
            .name = workspace_.names.intern(arena_.copyText(formatText("{}{}", whole.name, leaf.path))),
            .loc = whole.loc,
            .type = leaf.member->type,
            .qualifiers = {.storage = whole.qualifiers.storage, .precision = leaf.member->qualifiers.precision},
            .scope = whole.scope,
            .used = whole.used};
        const LayoutValues& layout = whole.qualifiers.layout;
        const bool getsBinding = whole.scope == VariableScope::Global &&
                                 (layout.has(LayoutKey::Binding) || !workspace_.options.autoMapBindings);
        if (getsBinding)
            part.qualifiers.layout.set(LayoutKey::Binding,
                                       layout[LayoutKey::Binding] + static_cast<uint32_t>(parts.size()));
        part.qualifiers.layout.inherit(LayoutKey::Set, layout);
        parts.push_back(parts_[{&whole, leaf.path}] = arena_.make(part));
    }
    return parts;
}

std::string Extractor::pathTo(const Expr& access) {
    if (access.is(ExprKind::Variable)) return "";
    if (access.is(ExprKind::Member)) return formatText("{}.{}", pathTo(access.operand()), access.member().name);
    if (!access.is(ExprKind::Index) || !access.operand(1).isConstant()) {
        workspace_.diagnostics.fatal(access.range.first, Diag::Unsupported,
                                     "in Vulkan, only constant indices lead to an opaque member of a structure");
    }
    return formatText("{}[{}]", pathTo(access.operand()), access.operand(1).values()[0].bits());
}

Expr Extractor::referenceTo(const Expr& access, const std::string& further) {
    const std::string path = pathTo(access) + further;
    Variable* part = parts_.at({&rootVariable(access)->canonical(), path});
    return {.kind = ExprKind::Variable,
            .precision = part->qualifiers.precision,
            .loc = access.loc,
            .range = access.range,
            .type = part->type,
            .payload = part};
}

void Extractor::redirect(Expr& expr) {
    const bool selectsLeaf =
        expr.is(ExprKind::Member) && expr.operand().type->is(TypeKind::Struct) && expr.type->innermost().isOpaque();
    if (selectsLeaf && !traitsOf(storageOf(expr)).has(StorageTrait::Heap)) expr = referenceTo(expr, "");
    if (!expr.is(ExprKind::Call)) return;
    std::vector<Expr*> arguments(expr.operands.begin(), expr.operands.end());
    for (const Expr* argument : expr.operands) {
        std::vector<Leaf> leaves;
        if (hidesOpaque(*argument->type)) findLeaves(*argument->type, "", leaves);
        for (const Leaf& leaf : leaves) arguments.push_back(arena_.make(referenceTo(*argument, leaf.path)));
    }
    expr.operands = arena_.copy(arguments);
}

void Extractor::emptyRecords() {
    for (Record* record : records_) {
        for (Member& member : record->members) {
            if (!member.type->innermost().isOpaque()) continue;
            member = {workspace_.names.intern(arena_.copyText(formatText("/*{}*/", member.name))), member.loc,
                      numericType(Scalar::Int)};
        }
    }
    // A summary depends on those of the structures within.
    std::vector<Record*> innerFirst(records_.begin(), records_.end());
    std::ranges::sort(innerFirst, {}, &Record::depth);
    for (Record* record : innerFirst) record->summarize(arena_);
}

}  // namespace

void extractOpaqueMembers(Workspace& workspace, Shader& shader) {
    Extractor extractor(workspace);
    const auto withParts = [&](std::span<Variable* const> variables) {
        std::vector<Variable*> all(variables.begin(), variables.end());
        for (const Variable* variable : variables) {
            if (hidesOpaque(*variable->type)) std::ranges::copy(extractor.split(*variable), std::back_inserter(all));
        }
        return all;
    };
    shader.globals = withParts(shader.globals);
    for (const Shader::Item& item : shader.items) {
        if (const auto* function = std::get_if<Function*>(&item))
            (*function)->parameters = workspace.arena.copy(withParts((*function)->parameters));
    }
    for (const Shader::Item& item : shader.items)
        forEachExprIn(codeOf(item), [&](Expr& expr) { extractor.redirect(expr); });
    extractor.emptyRecords();
}

}  // namespace shaderkiln
