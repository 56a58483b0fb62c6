#include "plugin/emit/translate/cross/varyings.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace shaderkiln {
namespace {

constexpr std::array interpolations = {SpvDecorationFlat, SpvDecorationNoPerspective, SpvDecorationCentroid,
                                       SpvDecorationSample};

/// A variable, or a member of a block.
class Varying {
public:
    Varying(CrossModule& module, SpvId owner, spvc_type_id type, std::optional<uint32_t> member)
        : module_(&module), owner_(owner), type_(type), member_(member) {}

    bool has(SpvDecoration kind) const {
        if (!member_) return module_->has(owner_, kind);
        return spvc_compiler_has_member_decoration(module_->compiler(), owner_, *member_, kind) != 0;
    }

    void set(SpvDecoration kind, bool present) const {
        spvc_compiler compiler = module_->compiler();
        if (member_) {
            present ? spvc_compiler_set_member_decoration(compiler, owner_, *member_, kind, 0)
                    : spvc_compiler_unset_member_decoration(compiler, owner_, *member_, kind);
        } else {
            present ? spvc_compiler_set_decoration(compiler, owner_, kind, 0)
                    : spvc_compiler_unset_decoration(compiler, owner_, kind);
        }
    }

    bool isInteger() const {
        const spvc_basetype base = spvc_type_get_basetype(module_->typeOf(type_));
        return base == SPVC_BASETYPE_INT32 || base == SPVC_BASETYPE_UINT32;
    }

private:
    CrossModule* module_;
    SpvId owner_;
    spvc_type_id type_;
    std::optional<uint32_t> member_;
};

/// Returns them by their new names.
std::map<std::string, Varying> renameVaryings(CrossModule& module, spvc_resource_type direction, Stage writer) {
    std::map<std::string, Varying> varyings;
    for (const spvc_reflected_resource& variable : module.list(direction)) {
        const spvc_type_id type = variable.base_type_id;
        const uint32_t location =
            module.has(variable.id, SpvDecorationLocation)
                ? module.decoration(variable.id, SpvDecorationLocation)
                : spvc_compiler_get_member_decoration(module.compiler(), type, 0, SpvDecorationLocation);
        std::string name = formatText("{}_out{}", suffixOf(writer), location);
        if (const uint32_t component = module.decoration(variable.id, SpvDecorationComponent))
            name += formatText("c{}", component);
        module.rename(variable.id, name);
        varyings.emplace(name, Varying(module, variable.id, type, std::nullopt));
        if (!module.has(type, SpvDecorationBlock)) continue;

        module.rename(type, name + "_block");
        const spvc_type block = module.typeOf(type);
        for (uint32_t member = 0; member < spvc_type_get_num_member_types(block); ++member) {
            const std::string memberName = formatText("m{}", member);
            spvc_compiler_set_member_name(module.compiler(), type, member, memberName.c_str());
            varyings.emplace(name + '.' + memberName,
                             Varying(module, type, spvc_type_get_member_type(block, member), member));
        }
    }
    return varyings;
}

}  // namespace

void matchVaryingsByName(std::span<CrossModule> stages) {
    std::map<std::string, Varying> outputs;
    // A stage that comes alone is most likely used after a vertex shader.
    Stage writer = Stage::Vertex;
    for (CrossModule& module : stages) {
        if (module.stage() != Stage::Vertex) {
            for (const auto& [name, input] : renameVaryings(module, SPVC_RESOURCE_TYPE_STAGE_INPUT, writer)) {
                const auto output = outputs.find(name);
                if (output == outputs.end()) continue;
                if (input.isInteger() && writer == Stage::Vertex) input.set(SpvDecorationFlat, true);
                for (const SpvDecoration kind : interpolations) output->second.set(kind, input.has(kind));
            }
        }
        if (module.stage() == Stage::Fragment) return;
        writer = module.stage();
        outputs = renameVaryings(module, SPVC_RESOURCE_TYPE_STAGE_OUTPUT, writer);
        // GLSL ES 3.00 §4.3.6: a vertex shader's integer outputs must be flat, even if nothing reads them.
        for (const auto& [name, output] : outputs) {
            if (output.isInteger() && writer == Stage::Vertex) output.set(SpvDecorationFlat, true);
        }
    }
}

}  // namespace shaderkiln
