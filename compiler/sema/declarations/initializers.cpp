#include "compiler/sema/declarations/initializers.hpp"

#include "compiler/sema/core/conversions.hpp"
#include "compiler/sema/expressions/constructors.hpp"

namespace shaderkiln {
namespace {

void adoptSizes(const Type& type, const Type& from) {
    if (!type.isArray() || !from.isArray()) return;
    if (type.isUnsizedArray()) *type.size = *from.size;
    adoptSizes(*type.element, *from.element);
}

Expr* checkList(Checker& checker, const Type& type, const WrittenInitializer& initializer) {
    const SourceLoc loc = initializer.loc;
    if (initializer.list.empty()) {
        checker.require(Feature::EXT_null_initializer, loc, "an empty initializer");
        if (containsUnsizedArray(type) || containsOpaque(type)) {
            return checker.invalid(loc, Diag::Initializer, "{} cannot be initialized with '{{}}'", type);
        }
        return checker.make(ExprKind::Null, loc, &type);
    }

    checker.require(Feature::InitializerLists, loc);
    if (type.isUnsizedArray()) type.size->length = static_cast<uint32_t>(initializer.list.size());
    const size_t count = type.isScalar() ? 0 : partCount(type);
    if (count == 0) return checker.invalid(loc, Diag::Initializer, "{} cannot be initialized with a list", type);
    if (count != initializer.list.size()) {
        return checker.invalid(loc, Diag::Initializer, "{} needs {} initializers, not {}", type, count,
                               initializer.list.size());
    }
    std::vector<Expr*> parts;
    for (const WrittenInitializer& part : initializer.list) {
        const Type& wanted = partType(type, static_cast<uint32_t>(parts.size()));
        if (!part.expr && part.list.empty() && wanted.isArray()) {
            return checker.invalid(part.loc, Diag::Initializer, "the list for an inner array cannot be empty");
        }
        parts.push_back(checkInitializer(checker, wanted, part));
    }
    return checkConstructor(checker, &type, parts, {loc, loc});
}

}  // namespace

Expr* checkInitializer(Checker& checker, const Type& type, const WrittenInitializer& initializer) {
    if (type.isError()) return checker.errorExpr(initializer.loc);
    if (!initializer.expr) return checkList(checker, type, initializer);
    Expr* value = useOperand(checker, initializer.expr);
    if (containsUnsizedArray(*value->type)) {
        return checker.invalid(initializer.loc, Diag::ArraySize, "an array without a size cannot be copied");
    }
    adoptSizes(type, *value->type);
    return convertOrReport(checker, value, type, initializer.loc, "the initializer");
}

}  // namespace shaderkiln
