#include "compiler/analysis/interface_layout.hpp"
#include "compiler/link/link.hpp"

namespace shaderkiln {
namespace {

using enum LayoutKey;

bool hasLocation(const Variable& variable, Stage stage) {
    return varyingsOf(variable, stage)[0].location.has_value();
}

void mapLocations(Shader& shader, const Shader* previous, Storage storage) {
    const Stage stage = shader.stage();
    const bool isOpenGlVertexInput =
        stage == Stage::Vertex && storage == Storage::In && !shader.dialect.target().isVulkan();
    std::vector<Variable*> unplaced;
    RangeSet taken;
    for (Variable* variable : shader.globals) {
        if (variable->qualifiers.storage != storage || variable->isBuiltin() || variable->qualifiers.intrinsics)
            continue;
        const Variable* producer =
            previous && !hasLocation(*variable, stage) ? findProducer(*previous, *variable) : nullptr;
        if (const auto location = producer ? varyingsOf(*producer, previous->stage())[0].location : std::nullopt) {
            variable->qualifiers.layout.set(Location, *location);
        }
        if (!hasLocation(*variable, stage)) unplaced.push_back(variable);
        for (const Varying& varying : varyingsOf(*variable, stage)) {
            for (uint32_t index = 0; varying.location && index < locationCount(*varying.type, isOpenGlVertexInput);
                 ++index) {
                taken.claim(*varying.location + index, 1, {}, {});
            }
        }
    }
    for (Variable* variable : unplaced) {
        const uint32_t count = locationCount(perVertexType(*variable, stage));
        const auto location = static_cast<uint32_t>(taken.firstGap(count));
        taken.claim(location, count, {}, {});
        variable->qualifiers.layout.set(Location, location);
    }
}

std::optional<ResourceClass> classOf(const Variable& variable) {
    const Qualifiers& qualifiers = variable.qualifiers;
    if (!qualifiers.isResource() || qualifiers.flags.hasAny(unboundFlags)) return std::nullopt;
    const Type& inner = variable.type->innermost();
    if (inner.is(TypeKind::Block)) {
        return qualifiers.storage == Storage::Buffer ? ResourceClass::StorageBuffer : ResourceClass::UniformBuffer;
    }
    if (inner.is(TypeKind::Sampler)) return ResourceClass::Sampler;
    if (inner.is(TypeKind::Image)) return ResourceClass::Image;
    return containsOpaque(inner) ? std::optional(ResourceClass::Texture) : std::nullopt;
}

/// Hands out the numbers of one layout key. A name that several stages declare gets one number.
class Numbering {
public:
    struct Request {
        Variable* variable = nullptr;
        uint32_t space = 0;
        uint32_t count = 1;
        uint32_t first = 0;
    };

    explicit Numbering(LayoutKey key) : key_(key) {}

    void add(const Request& request) {
        if (request.variable->qualifiers.has(key_)) {
            record(request);
        } else {
            unplaced_.push_back(request);
        }
    }

    void assign() {
        for (const Request& request : unplaced_) {
            const auto known = byName_.find({request.space, request.variable->interfaceName().id()});
            const uint64_t number =
                known != byName_.end() ? known->second : taken_[request.space].firstGap(request.count, request.first);
            request.variable->qualifiers.layout.set(key_, static_cast<uint32_t>(number));
            record(request);
        }
    }

private:
    void record(const Request& request) {
        const uint32_t number = request.variable->qualifiers.layout[key_];
        taken_[request.space].claim(number, request.count, {}, {});
        byName_.try_emplace({request.space, request.variable->interfaceName().id()}, number);
    }

    LayoutKey key_;
    std::vector<Request> unplaced_;
    std::map<uint32_t, RangeSet> taken_;
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> byName_;
};

}  // namespace

void mapInterfaces(const CompileOptions& options, std::span<Shader* const> stages) {
    const bool isVulkan = options.target.isVulkan();
    Numbering bindings(Binding);
    Numbering uniformLocations(Location);
    const Shader* previous = nullptr;
    for (Shader* shader : stages) {
        if (options.autoMapLocations) {
            mapLocations(*shader, previous, Storage::In);
            mapLocations(*shader, nullptr, Storage::Out);
        }
        previous = shader;
        for (Variable* variable : shader->globals) {
            LayoutValues& layout = variable->qualifiers.layout;
            if (const std::optional<ResourceClass> kind = classOf(*variable)) {
                const uint32_t shift = options.bindingShifts[indexOf(shader->stage())][indexOf(*kind)];
                if (layout.has(Binding)) layout.set(Binding, layout[Binding] + shift);
                // In OpenGL each element of an array has a binding of its own.
                bindings.add({variable, layout[Set],
                              isVulkan ? 1 : static_cast<uint32_t>(elementCount(*variable->type)), shift});
            }
            if (!isVulkan && variable->qualifiers.storage == Storage::Uniform && !variable->isBlock() &&
                !variable->type->innermost().is(TypeKind::AtomicCounter)) {
                uniformLocations.add({variable, 0, uniformLocationCount(*variable->type)});
            }
        }
    }
    if (options.autoMapBindings) bindings.assign();
    if (options.autoMapLocations) uniformLocations.assign();
}

}  // namespace shaderkiln
