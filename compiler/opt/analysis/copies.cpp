#include "compiler/opt/analysis/copies.hpp"

#include <algorithm>

#include "compiler/opt/settings/limits.hpp"

namespace shaderkiln::opt {
namespace {

bool isPartByPart(const Module& module, const Instruction& value) {
    return value.op == Op::CompositeConstruct && module.type(value.type).isAggregate();
}

/// Follows the first part of whatever is put together part by part, as a change of layout is before SPIR-V 1.4. The
/// result is a guess until the other parts are checked.
std::optional<LoadedPart> guessSource(const Module& module, Id id, int steps) {
    const Instruction& value = module[id];
    if (value.op == Op::Load) return LoadedPart{id};
    const bool passesOn =
        value.op == Op::CopyLogical || value.op == Op::CompositeExtract || isPartByPart(module, value);
    if (!passesOn || steps == limits::lookBack) return std::nullopt;
    std::optional<LoadedPart> source = guessSource(module, value[0], steps + 1);
    if (!source || value.op == Op::CopyLogical) return source;
    if (value.op == Op::CompositeExtract) {
        source->path.append(value.operands().subspan(1));
        return source;
    }
    if (source->path.empty() || source->path.back().word != 0) return std::nullopt;
    return LoadedPart{source->load, {source->path.begin(), source->path.end() - 1}};
}

bool equals(const Module& module, Id id, const LoadedPart& source, int steps) {
    const Instruction& value = module[id];
    if (value.op == Op::Load) return id == source.load && source.path.empty();
    if (steps++ == limits::lookBack) return false;
    if (value.op == Op::CopyLogical) return equals(module, value[0], source, steps);
    if (value.op == Op::CompositeExtract) {
        const std::span<const Operand> last = value.operands().subspan(1);
        if (last.size() > source.path.size()) return false;
        const Operand* split = source.path.end() - last.size();
        return std::ranges::equal(last, std::span(split, last.size())) &&
               equals(module, value[0], {source.load, {source.path.begin(), split}}, steps);
    }
    if (!isPartByPart(module, value)) return false;
    for (uint32_t index = 0; index < value.count; ++index) {
        if (!equals(module, value[index], {source.load, joined(source.path, Operands{literal(index)})}, steps))
            return false;
    }
    return true;
}

}  // namespace

std::optional<LoadedPart> findLoadedPart(const Module& module, Id value) {
    std::optional<LoadedPart> source = guessSource(module, value, 0);
    if (!source) return std::nullopt;
    const Id type = module.partType(module[source->load].type, source->path);
    return matchLogically(module, type, module[value].type) && equals(module, value, *source, 0) ? source
                                                                                                 : std::nullopt;
}

}  // namespace shaderkiln::opt
