#include "plugin/emit/reflect/layout_hash.hpp"

#include <algorithm>

#include "plugin/base/digest.hpp"
#include "plugin/base/encoding.hpp"

namespace shaderkiln {
namespace {

std::string layoutOf(const std::vector<ReflectedMember>& members) {
    std::string layout;
    for (const ReflectedMember& m : members) {
        layout += encode(m.name, m.type, m.array, m.arrayIds, m.offset, m.arrayStride, m.matrixStride, m.rowMajor,
                         layoutOf(m.members));
    }
    return layout;
}

std::string layoutOf(const ReflectedResource& resource) {
    return encode(resource.name, resource.type, resource.descriptorType, resource.array, resource.format,
                  resource.inputAttachmentIndex, resource.heapStride, layoutOf(resource.members));
}

/// A part for each thing that the host sees.
class LayoutParts {
public:
    void add(std::string_view kind, const auto&... values) { parts_.push_back(encode(std::string(kind), values...)); }

    /// The order of declarations does not count.
    uint64_t hash() {
        std::ranges::sort(parts_);
        parts_.erase(std::unique(parts_.begin(), parts_.end()), parts_.end());
        return Digest::of(encode(parts_)).low;
    }

private:
    std::vector<std::string> parts_;
};

void addStage(const StageReflection& module, LayoutParts& parts) {
    parts.add("stage", module.stage);
    if (module.workgroup) {
        const auto& [x, y, z] = module.workgroup->specializationIds;
        parts.add("workgroup", module.stage, module.workgroup->size, x, y, z);
    }
    for (const ReflectedCapture& c : module.captures)
        parts.add("capture", c.name, c.type, c.array, c.buffer, c.offset, c.stride);
    if (module.stage != Stage::Vertex && module.stage != Stage::Fragment) return;
    for (const ReflectedVarying& v : module.stage == Stage::Vertex ? module.inputs : module.outputs)
        parts.add("end", module.stage, v.name, v.type, v.array, v.location, v.component);
}

}  // namespace

uint64_t layoutHashOf(const ProgramReflection& reflection) {
    LayoutParts parts;
    for (const ProgramBinding& b : reflection.bindings) {
        parts.add("binding", b.set, b.binding, b.descriptorType, b.count, b.countId, b.stages.bits());
        for (const ReflectedResource& resource : b.resources)
            parts.add("resource", b.set, b.binding, layoutOf(resource));
    }
    for (const ReflectedResource& array : reflection.heapArrays) parts.add("heap", layoutOf(array));
    for (const PushConstantRange& range : reflection.pushConstants)
        parts.add("push", range.stages.bits(), range.offset, range.size, layoutOf(range.members()));
    for (const ReflectedBlock& block : reflection.pushConstantBanks)
        parts.add("bank", block.bank, block.bankOffset, layoutOf(block.members));
    for (const auto& block : reflection.shaderRecords)
        parts.add("record", block.stages.bits(), layoutOf(block.members));
    for (const ReflectedBlock& block : reflection.references)
        parts.add("reference", block.name, layoutOf(block.members));
    for (const auto& constant : reflection.specializationConstants)
        parts.add("constant", constant.id, constant.name, constant.type);
    for (const StageReflection& module : reflection.modules) addStage(module, parts);
    return parts.hash();
}

}  // namespace shaderkiln
