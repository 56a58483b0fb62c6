#include "compiler/sema/calls/memory_semantics.hpp"

namespace shaderkiln {
namespace {

namespace bit = spv::MemorySemantics;

constexpr uint32_t orders = bit::Acquire | bit::Release | bit::AcquireRelease;
constexpr uint32_t storageClasses = bit::UniformMemory | bit::WorkgroupMemory | bit::ImageMemory | bit::OutputMemory;

struct Semantics {
    uint32_t storage = 0;
    uint32_t flags = 0;

    bool acquires() const { return (flags & (bit::Acquire | bit::AcquireRelease)) != 0; }
    bool releases() const { return (flags & (bit::Release | bit::AcquireRelease)) != 0; }
};

std::optional<Semantics> semanticsOf(const Expr* storage, const Expr* flags) {
    if (!storage || !storage->isConstant() || !flags->isConstant()) return std::nullopt;
    return Semantics{static_cast<uint32_t>(storage->values()[0].bits()),
                     static_cast<uint32_t>(flags->values()[0].bits())};
}

std::string_view problemWith(Semantics semantics, const lang::Overload& function) {
    const bool isBarrier = function.is(spv::Op::MemoryBarrier) || function.lowering->hook == Hook::ControlBarrier;
    const int orderCount = std::popcount(semantics.flags & orders);
    if ((semantics.flags & ~(orders | bit::MakeAvailable | bit::MakeVisible | bit::Volatile)) != 0)
        return "the semantics have unknown bits";
    if ((semantics.storage & ~storageClasses) != 0) return "the storage semantics have unknown bits";
    if (orderCount > 1) return "only one of acquire, release and acquire-release may be given";
    if (function.is(spv::Op::ControlBarrierArriveINTEL) && semantics.acquires()) return "arriving cannot acquire";
    if (function.is(spv::Op::ControlBarrierWaitINTEL) && semantics.releases()) return "waiting cannot release";
    if (function.is(spv::Op::AtomicStore) && semantics.acquires()) return "a store cannot acquire";
    if (function.is(spv::Op::AtomicLoad) && semantics.releases()) return "a load cannot release";
    if (function.is(spv::Op::MemoryBarrier) && orderCount == 0) return "a memory barrier must acquire or release";
    if (orderCount != 0 && semantics.storage == 0) return "acquiring or releasing needs storage semantics";
    if (orderCount == 0 && semantics.storage != 0) return "storage semantics need an acquire or a release";
    if ((semantics.flags & bit::MakeAvailable) != 0 && !semantics.releases()) return "making available needs a release";
    if ((semantics.flags & bit::MakeVisible) != 0 && !semantics.acquires()) return "making visible needs an acquire";
    return isBarrier && (semantics.flags & bit::Volatile) != 0 ? "a barrier cannot be volatile" : "";
}

std::optional<spv::Scope> scopeOf(const Expr& argument) {
    return argument.isConstant() ? std::optional(static_cast<spv::Scope>(argument.values()[0].bits())) : std::nullopt;
}

std::string_view problemWithScopes(Stage stage, spv::Scope execution, spv::Scope memory, Semantics semantics) {
    using enum spv::Scope;
    const bool hasWorkgroups = hasMemoryScope(stage, Workgroup);
    if (execution != Subgroup && (execution != Workgroup || !hasWorkgroups))
        return "a barrier can wait for a subgroup, or for a workgroup where the stage has one";
    constexpr auto named = std::to_array({Device, Workgroup, Subgroup, Invocation, QueueFamily, ShaderCallKHR});
    if (std::ranges::count(named, memory) == 0) return "the scope is none of the constants gl_Scope...";
    return memory == Invocation && semantics.flags != 0 ? "within one invocation, the semantics must be relaxed" : "";
}

std::string_view problemWithFailure(Semantics equal, Semantics unequal) {
    if (unequal.releases()) return "a failed exchange cannot release";
    if (unequal.acquires() && !equal.acquires()) return "a failed exchange cannot be stronger than one that succeeds";
    return ((equal.flags ^ unequal.flags) & bit::Volatile) != 0 ? "both or neither of the semantics must be volatile"
                                                                : "";
}

}  // namespace

void checkMemorySemantics(Checker& checker, const Expr& call, SourceLoc loc) {
    const std::optional<Semantics> semantics =
        semanticsOf(call.argument(Role::Storage), call.argument(Role::Semantics));
    const std::optional<Semantics> unequal =
        semanticsOf(call.argument(Role::UnequalStorage), call.argument(Role::UnequalSemantics));
    const std::optional<spv::Scope> scope = scopeOf(*call.argument(Role::Scope));
    const std::optional<spv::Scope> execution =
        call.overload().lowering->hook == Hook::ControlBarrier ? scopeOf(call.operand()) : spv::Scope::Subgroup;
    if (!scope || !execution || !semantics || (call.argument(Role::UnequalStorage) && !unequal)) {
        checker.error(loc, Diag::NotConstant, "scopes and memory semantics must be constants that are not specialized");
        return;
    }
    if ((semantics->flags & ~orders) != 0 || (semantics->storage & bit::OutputMemory) != 0 ||
        scope == spv::Scope::QueueFamily) {
        checker.shader.needsVulkanMemoryModel = true;
    }
    std::string_view problem = problemWith(*semantics, call.overload());
    if (problem.empty()) problem = problemWithScopes(checker.stage(), *execution, *scope, *semantics);
    if (problem.empty() && unequal) problem = problemWith(*unequal, call.overload());
    if (problem.empty() && unequal) problem = problemWithFailure(*semantics, *unequal);
    if (!problem.empty()) checker.error(loc, Diag::Argument, "{}", problem);
}

}  // namespace shaderkiln
