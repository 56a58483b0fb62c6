#include "compiler/sema/calls/deferred_errors.hpp"

#include <unordered_set>

namespace shaderkiln {
namespace {

bool lacksDerivatives(const Shader& linked) {
    return !linked.hasDerivatives();
}

bool isStored(const Expr& expr) {
    const Expr* root = &rootOf(expr);
    while (root->is(ExprKind::NonUniform)) root = &rootOf(root->operand());
    return root->is(ExprKind::Variable) || dereferences(*root);
}

/// Whether an atomic operation works on what a function's parameter is given, there or in the functions that it calls.
bool reachesAtomic(const Function& first, size_t index) {
    std::unordered_set<const Variable*> seen;
    std::vector<std::pair<const Function*, size_t>> pending = {{&first, index}};
    bool isReached = false;
    while (!pending.empty() && !isReached) {
        const Function& function = pending.back().first->definition();
        const Variable* parameter = function.parameters[pending.back().second];
        pending.pop_back();
        if (!function.body || !seen.insert(parameter).second) continue;
        forEachExprIn(*function.body, [&](const Expr& expr) {
            const bool isAtomic = expr.is(ExprKind::BuiltinCall) && expr.overload().lowering->hook == Hook::ImageAtomic;
            isReached = isReached || (isAtomic && rootVariable(expr.operand()) == parameter);
            for (size_t place = 0; expr.is(ExprKind::Call) && place < expr.operands.size(); ++place) {
                if (rootVariable(expr.operand(place)) == parameter) pending.emplace_back(expr.function(), place);
            }
        });
    }
    return isReached;
}

// SPIR-V §2.16.1: a function takes a pointer to a memory object declaration, or to an element of descriptors.
void noteOpaqueArgument(Checker& checker, const Function& callee, size_t index, const Expr& written) {
    const SourceLoc loc = written.range.first;
    const Expr& argument = withoutNonUniform(written);
    // An acceleration structure that is made from an address is passed as a value.
    if (argument.is(ExprKind::Convert) && argument.type->is(TypeKind::AccelerationStructure)) return;
    const Variable* root = rootVariable(argument);
    const bool isDescriptor =
        !kindsIn(*argument.type).hasAny(traversalKinds | EnumSet{TypeKind::AtomicCounter, TypeKind::Attachment});
    if (!isStored(argument)) {
        checker.deferError(loc, formatText("SPIR-V needs this {} to be a variable", *argument.type));
    } else if (argument.type->innermost().is(TypeKind::AtomicCounter) && checker.target().isVulkan()) {
        checker.deferError(loc, "in Vulkan an atomic counter is a member of a buffer, which cannot be passed");
    } else if (traitsOf(storageOf(argument)).has(StorageTrait::Heap) && !argument.type->isOpaque()) {
        checker.deferError(loc, "descriptors in a heap can be passed only one by one");
    } else if (!isDescriptor && argument.isAccess()) {
        checker.deferError(loc, formatText("SPIR-V can pass {} only as a whole variable; pass the array and an index",
                                           *argument.type));
    } else if (argument.is(ExprKind::Variable) && root->qualifiers.has(Flag::DescriptorHeap)) {
        checker.deferError(loc, "an array in a descriptor heap cannot be passed as a whole");
    } else if (root && root->scope == VariableScope::Global && root->type->innermost().is(TypeKind::Image) &&
               root->qualifiers.format == spv::ImageFormat::Unknown) {
        // Vulkan, VUID-StandaloneSpirv-OpImageTexelPointer-04658
        checker.deferError(loc, "an atomic operation needs an image with a format",
                           [&callee, index](const Shader&) { return reachesAtomic(callee, index); });
    }
}

/// The layout may come later, or from another unit.
void noteMeshCounts(Checker& checker, const Expr& call) {
    for (const ModeGroup group : {ModeGroup::Vertices, ModeGroup::Primitives}) {
        const bool ofVertices = group == ModeGroup::Vertices;
        const Expr& count = call.operand(ofVertices ? 0 : 1);
        if (!count.isConstant()) continue;
        const auto exceeds = [group, &count](const Shader& linked) {
            return linked.mode(group) && count.values()[0].bits() > linked.mode(group).value;
        };
        checker.deferError(count.range.first,
                           formatText("this is more than 'max_{}' allows", ofVertices ? "vertices" : "primitives"),
                           exceeds, Diag::Argument);
    }
}

void noteMemoryScope(Checker& checker, const Expr& scope) {
    if (scope.isConstant() && !hasMemoryScope(checker.stage(), static_cast<spv::Scope>(scope.values()[0].bits())))
        checker.deferError(scope.range.first,
                           formatText("a {} shader does not have this memory scope", describe(checker.stage())));
}

void noteDerivatives(Checker& checker, const Expr& call) {
    const Hook hook = call.overload().lowering->hook;
    const bool choosesLevel = call.argument(Role::Lod) != nullptr || call.argument(Role::Gradient) != nullptr;
    if (hook == Hook::Derivative || hook == Hook::QueryLod) {
        checker.deferError(
            call.range.first,
            "this call is reached, so the shader needs derivatives, as from 'layout(derivative_group_quadsKHR) in;'",
            lacksDerivatives, Diag::MissingLayout);
    } else if (!choosesLevel && (call.argument(Role::Bias) || call.argument(Role::LodClamp))) {
        checker.deferError(call.range.first,
                           "a bias or a clamp on the level of detail needs derivatives, which this stage lacks",
                           lacksDerivatives);
    }
}

}  // namespace

void deferSpirvErrors(Checker& checker, const Expr& builtinCall) {
    const Expr& call = builtinCall;
    const Hook hook = call.overload().lowering->hook;
    const SourceLoc loc = call.range.first;
    // Vulkan has these instructions for 32 bits. A derivative of 16 can be taken by a conversion.
    const Scalar scalar = call.type->scalar();
    if (hook == Hook::Derivative && scalar == Scalar::Double)
        return checker.deferError(loc, "SPIR-V has no derivative of a double");
    if (call.argument(Role::Interpolant) && call.overload().lowering->set == lang::InstructionSet::Standard &&
        scalar != Scalar::Float)
        return checker.deferError(loc, formatText("SPIR-V cannot interpolate a {}", nameOf(scalar)));
    const bool mayNeedDerivatives = hook == Hook::Derivative || imageHooks.has(hook);
    if (mayNeedDerivatives && checker.stage() != Stage::Fragment) noteDerivatives(checker, call);
    if (call.overload().is(spv::Op::SetMeshOutputsEXT)) noteMeshCounts(checker, call);
    for (size_t index = 0; index < call.overload().parameters.size(); ++index) {
        const lang::Parameter& parameter = call.overload().parameters[index];
        const Expr& argument = call.operand(index);
        if (parameter.role == Role::Scope) noteMemoryScope(checker, argument);
        if (parameter.direction == Direction::Ref && argument.type->isOpaque() && !isStored(argument))
            checker.deferError(argument.range.first,
                               formatText("SPIR-V needs this {} to be a variable", *argument.type));
    }
}

void deferSpirvErrors(Checker& checker, const Function& callee, std::span<Expr* const> arguments) {
    if (callee.instruction()) return;
    for (size_t index = 0; index < arguments.size(); ++index) {
        if (containsOpaque(*arguments[index]->type)) noteOpaqueArgument(checker, callee, index, *arguments[index]);
    }
}

}  // namespace shaderkiln
